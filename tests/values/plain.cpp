// Names that mean one thing here and another there.
#include <mpi.h>

// NOLINTBEGIN: the debugger reads what the program leaves unused.
extern int shared;
int count = 1;
int level = 2;
int limit = 3;
int colour = 4;
double table[2][3] = {{1, 2, 3}, {4, 5, 6}};

struct Left {
    int left = 5;
    int hidden = 6;
};
struct Right {
    double right = 0.1;
};
struct Common {
    int common = 7;
};
struct Row {
    int Size = 8;
    int size = 9;
    unsigned bits : 3 = 5;
};

struct Grid : Left, Right, virtual Common {
    enum { colour = 10 };
    static int limit;
    int hidden = 11;
    int count = 12;
    bool ready = true;
    union {
        long wide = 13;
        char narrow;
    };
    Row rows[2];
    Row* last = &rows[1];
    const double& alias = right;

    int sum(int i) {
        rows[i].size = 14;
        return count + limit + colour + shared + ::limit + ::colour + level; // mark: method
    }
};
int Grid::limit = 15;

namespace solver {
float tolerance = 0.1F;

int solve(Grid& grid) {
    return grid.count + ::level + static_cast<int>(tolerance); // mark: namespace
}
} // namespace solver

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    Grid grid;
    grid.sum(1);
    solver::solve(grid);
    MPI_Finalize();
}
// NOLINTEND
