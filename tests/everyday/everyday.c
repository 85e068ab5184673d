// Something for each of GDB's everyday commands to look at or stop in.
#include <mpi.h>
#include <signal.h>
#include <stdlib.h>

struct cell { // NOLINT(readability-identifier-naming): as C programs name it
    int id;
    double mass;
};
typedef struct cell cell_t;

enum { large = 3000000 };
int table[4] = {1, 2, 3, 4};
int calls;
int setting = 7;
volatile sig_atomic_t signals;

static void onSignal(int number) {
    signals += number == SIGUSR1;
}

int countCall(int n) {
    return ++calls + n;
}

void resetCalls(void) {
    calls = 0;
}

int stageOne(int n) {
    return n + 1; // mark: one
}

int stageTwo(int n) {
    int x = n * 2;
    return x + setting; // mark: two
}

int main(int argc, char** argv) {
    int me = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &me);
    signal(SIGUSR1, onSignal);
    cell_t cell = {me, 0.5};
    const char* name = "halo";
    float tenth = 0.1F;
    int grid[2][3] = {{1, 2, 3}, {4, 5, me == 2 ? 9 : 6}};
    double* field = calloc(large, sizeof *field);
    field[1500000] = me == 1 ? 0.25 : 0;
    field[large - 1] = me == 1 ? -4 : 0;
    int sum = 0; // mark: ready
    for (int lap = 0; lap < 4; ++lap) {
        sum += stageOne(lap); // mark: lap
        sum += stageTwo(lap); // mark: second
    }
    raise(SIGUSR1);              // mark: raise
    MPI_Barrier(MPI_COMM_WORLD); // mark: end
    free(field);
    MPI_Finalize();
    return sum + cell.id + name[0] + grid[0][0] + (int)tenth < 0;
}
