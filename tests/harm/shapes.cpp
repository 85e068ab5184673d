// Something to look at, to step through and to call.
#include <mpi.h>
#include <unistd.h>

struct Shape {
    virtual ~Shape() = default;
    int id = 0;
};
struct Square : Shape {
    int side = 2;
};

#define NEXT_OBJECT objects[i++]
#define BUMP (total += 5)

int me = 0;
int total = 0;

void awaitFile() {
    while (access("go", F_OK) != 0) {
        usleep(10000);
    }
}

// Rank 1 returns only once the file is there.
int slowOnOne() {
    if (me == 1) {
        awaitFile();
    }
    return 7;
}

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &me);
    Square first;
    Square second;
    second.id = 1;
    Shape* objects[] = {&first, &second};
    int i = 0;
    int n = 20;
    double residual = me == 5 ? 1e9 : me * 0.001;
    for (int turn = 0; turn < 12; ++turn) {
        total += turn; // mark: loop
    }
    total += slowOnOne();        // mark: slow
    MPI_Barrier(MPI_COMM_WORLD); // mark: barrier
    MPI_Finalize();
    return objects[i]->id + (residual > n * 1e9 ? 1 : 0);
}
