/* Times MPI calls through the preload library and, in turns in the same process, straight into the library.
 * One rank talks to itself, so that no partner's delay hides the difference. Prints "cost BARE WRAPPED NAME",
 * in ns for each call. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>

enum { ROUNDS = 200, LOOPS = 2000 };

struct Calls {
    __typeof__(MPI_Send)* send;
    __typeof__(MPI_Irecv)* irecv;
    __typeof__(MPI_Wait)* wait;
    __typeof__(MPI_Sendrecv)* sendrecv;
    __typeof__(MPI_Allreduce)* allreduce;
    __typeof__(MPI_Test)* test;
};

static struct Calls callsIn(void* scope) {
    return (struct Calls){dlsym(scope, "MPI_Send"),      dlsym(scope, "MPI_Irecv"),
                          dlsym(scope, "MPI_Wait"),      dlsym(scope, "MPI_Sendrecv"),
                          dlsym(scope, "MPI_Allreduce"), dlsym(scope, "MPI_Test")};
}

static double nanoseconds(const struct Calls* mpi, int kind) {
    int out = 1, in = 0, done = 0;
    MPI_Request request;
    if (kind == 3) {
        mpi->irecv(&in, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
    }
    const double start = MPI_Wtime();
    for (int loop = 0; loop < LOOPS; ++loop) {
        if (kind == 0) {
            mpi->irecv(&in, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
            mpi->send(&out, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
            mpi->wait(&request, MPI_STATUS_IGNORE);
        } else if (kind == 1) {
            mpi->sendrecv(&out, 1, MPI_INT, 0, 0, &in, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        } else if (kind == 2) {
            mpi->allreduce(&out, &in, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
        } else {
            mpi->test(&request, &done, MPI_STATUS_IGNORE);
        }
    }
    const double seconds = MPI_Wtime() - start;
    if (kind == 3) {
        mpi->send(&out, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
        mpi->wait(&request, MPI_STATUS_IGNORE);
    }
    return seconds * 1e9 / LOOPS / (kind == 0 ? 3 : 1);
}

int main(int argc, char** argv) {
    static const char* const names[] = {"Irecv, Send, Wait", "Sendrecv", "Allreduce", "Test"};
    MPI_Init(&argc, &argv);
    Dl_info library;
    dladdr(dlsym(RTLD_DEFAULT, "PMPI_Comm_rank"), &library);
    const struct Calls ways[2] = {callsIn(dlopen(library.dli_fname, RTLD_LAZY)), callsIn(RTLD_DEFAULT)};
    for (int kind = 0; kind < 4; ++kind) {
        double best[2] = {1e9, 1e9};
        for (int round = 0; round < 2 * ROUNDS; ++round) {
            const double time = nanoseconds(&ways[round % 2], kind);
            best[round % 2] = time < best[round % 2] ? time : best[round % 2];
        }
        printf("cost %.1f %.1f %s;\n", best[0], best[1], names[kind]);
    }
    return MPI_Finalize();
}
