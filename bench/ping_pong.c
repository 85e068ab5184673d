/* Two ranks pass one double back and forth, ten million times in all. Rank 0 prints "latency NS", the best
 * round's time for one way, and "resident EARLY LATE", its kB after a tenth of the messages and after all. */
#include <mpi.h>
#include <stdio.h>
#include <sys/resource.h>

enum { ROUNDS = 500, LOOPS = 10000 };

static long residentKilobytes(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    int me = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &me);
    double value = 0;
    double best = 1e9;
    long early = 0;
    for (int round = 0; round < ROUNDS; ++round) {
        const double start = MPI_Wtime();
        for (int turn = 0; turn < 2 * LOOPS; ++turn) {
            if (turn % 2 == me) {
                MPI_Send(&value, 1, MPI_DOUBLE, 1 - me, 0, MPI_COMM_WORLD);
            } else {
                MPI_Recv(&value, 1, MPI_DOUBLE, 1 - me, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            }
        }
        const double time = (MPI_Wtime() - start) * 1e9 / (2 * LOOPS);
        best = time < best ? time : best;
        early = round == ROUNDS / 10 ? residentKilobytes() : early;
    }
    if (me == 0) {
        printf("latency %.1f\nresident %ld %ld\n", best, early, residentKilobytes());
    }
    return MPI_Finalize();
}
