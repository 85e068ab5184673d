/* After one good exchange, two ranks each wait for the other. It uses the constants in which MPI's ABIs
 * differ. */
#include <mpi.h>

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    int me = -1;
    int got = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &me);
    MPI_Status status;
    MPI_Sendrecv(&me, 1, MPI_INT, 1 - me, 7, &got, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD,
                 &status);
    MPI_Send(&me, 1, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD);
    MPI_Recv(&got, 1, MPI_INT, 1 - me, MPI_ANY_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE); /* mark: stuck */
    MPI_Finalize();
    return 0;
}
