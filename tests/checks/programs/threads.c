// Thread levels. Each mistake asks for the level that it breaks.
#include "cases.h"

#include <omp.h>

CASE(funneled) {
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == 1) {
        MPI_Barrier(WORLD); // finds funneled: thread-misuse
    }
}

// The receive cannot end before the other thread has made its call.
CASE(serialized) {
    int values[2] = {0};
#pragma omp parallel num_threads(2)
    {
        const int thread = omp_get_thread_num();
        MPI_Sendrecv(&me, 1, MPI_INT, me, thread, values + thread, 1, MPI_INT, me, 1 - thread, WORLD,
                     MPI_STATUS_IGNORE); // finds serialized: thread-misuse
    }
    EXPECT(values[0] == me && values[1] == me);
}

// Rank 0 keeps the others waiting, so their two threads are certain to be inside at once.
CASE(oneComm) {
    MPI_Comm copies[2];
    MPI_Comm_dup(WORLD, copies);
    MPI_Comm_dup(WORLD, copies + 1);
    if (me == 0 && wrong) {
        MPI_Probe(1, 0, WORLD, MPI_STATUS_IGNORE);
    }
#pragma omp parallel num_threads(2)
    MPI_Barrier(copies[wrong ? 0 : omp_get_thread_num()]); // finds oneComm: thread-misuse
    MPI_Comm_free(copies);
    MPI_Comm_free(copies + 1);
}

// Threads share a channel, with messages of several sizes, and all complete requests at once.
CASE(crowd) {
#pragma omp parallel num_threads(3)
    for (int round = 0; round < 100; ++round) {
        int sent[4] = {0};
        int got[4];
        MPI_Request requests[3];
        MPI_Irecv(got, 4, MPI_INT, (me + size - 1) % size, 0, WORLD, requests);
        MPI_Isend(sent, 1 + omp_get_thread_num(), MPI_INT, (me + 1) % size, 0, WORLD, requests + 1);
        MPI_Isend(sent, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, requests + 2);
        MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
    }
}

int main(int argc, char** argv) {
    const char* name = argc > 1 ? argv[1] : "";
    return runCases(argc, argv,
                    strcmp(name, "funneled") == 0     ? MPI_THREAD_FUNNELED
                    : strcmp(name, "serialized") == 0 ? MPI_THREAD_SERIALIZED
                                                      : MPI_THREAD_MULTIPLE);
}
