// C's arrays, whose subscripts must keep their meaning.
#include <mpi.h>

unsigned char buffer[2000000];

static double corner(int rows, int columns) {
    double table[rows][columns];
    for (int i = 0; i < rows * columns; ++i) {
        table[i / columns][i % columns] = i;
    }
    return table[0][0]; // mark: filled
}

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    buffer[0] = 200;
    corner(2, 3);
    MPI_Finalize();
}
