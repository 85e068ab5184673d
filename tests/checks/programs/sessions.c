// Runs for the tests of what a session does with findings. Only their mistakes are ever run.
#include "cases.h"

#include <sys/mman.h>

// Each rank is sent floats three times, and takes them for ints.
CASE(repeated) {
    const float sent = 1;
    int got = 0;
    MPI_Datatype kept;
    MPI_Type_contiguous(2, MPI_INT, &kept); // mark: kept
    for (int round = 0; round < 3; ++round) {
        MPI_Request request;
        MPI_Isend(&sent, 1, MPI_FLOAT, (me + 1) % size, 0, WORLD, &request);     // mark: sends
        MPI_Recv(&got, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, MPI_STATUS_IGNORE); // mark: receives
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
}

CASE(buffered) {
    int got = 0;
    for (int round = 0; round < 50; ++round) {
        MPI_Send(&me, 1, MPI_INT, 1 - me, 0, WORLD); // mark: buffered
        MPI_Recv(&got, 1, MPI_INT, 1 - me, 0, WORLD, MPI_STATUS_IGNORE);
    }
    printf("got %d\n", got);
}

CASE(deadlock) {
    MPI_Recv(&size, 1, MPI_INT, 1 - me, 0, WORLD, MPI_STATUS_IGNORE);
}

CASE(refused) {
    int coordinate = 0;
    MPI_Cart_coords(WORLD, 0, 1, &coordinate); // mark: refused
}

CASE(piled) {
    static MPI_Datatype types[10000];
    for (int index = 0; index < 10000; ++index) {
        MPI_Type_contiguous(2, MPI_INT, types + index); // mark: piled
    }
    for (int index = 0; index < 10000; ++index) {
        MPI_Type_free(types + index);
    }
}

// Like a GPU's memory, it can be touched only by the library in staging.c.
CASE(device) {
    int* memory = mmap(NULL, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    int got = 1;
    MPI_Request request;
    MPI_Isend(memory, 1, MPI_INT, 1 - me, 0, WORLD, &request);
    MPI_Recv(&got, 1, MPI_INT, 1 - me, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    printf("got %d\n", got);
}

int main(int argc, char** argv) {
    return runCases(argc, argv, MPI_THREAD_SINGLE);
}
