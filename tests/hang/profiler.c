/* Stands behind the preload library, as Darshan would. */
#include <mpi.h>
#include <stdio.h>

int MPI_Send(const void* buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm) {
    printf("profiled send\n");
    return PMPI_Send(buffer, count, type, to, tag, comm);
}
