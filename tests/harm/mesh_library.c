/* A library that calls MPI for its user, as HDF5 and PETSc do. */
#include <mpi.h>

static void agree(void) {
    MPI_Barrier(MPI_COMM_WORLD);
}

void meshClose(void) {
    agree();
}

void meshFinalize(void) {
    MPI_Finalize();
}
