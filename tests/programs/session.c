/* Uses MPI 4's sessions, and never calls MPI_Init. */
#include <mpi.h>

int main(void) {
#if MPI_VERSION >= 4 || OMPI_MAJOR_VERSION >= 5
    MPI_Session session = MPI_SESSION_NULL;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
    MPI_Group everyone = MPI_GROUP_NULL; /* mark: start */
    MPI_Group_from_session_pset(session, "mpi://WORLD", &everyone);
    MPI_Comm comm = MPI_COMM_NULL;
    MPI_Comm_create_from_group(everyone, "org.example.sum", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
    int me = -1;
    int sum = 0;
    MPI_Comm_rank(comm, &me);
    MPI_Allreduce(&me, &sum, 1, MPI_INT, MPI_SUM, comm);
    MPI_Comm_free(&comm); /* mark: summed */
    MPI_Group_free(&everyone);
    MPI_Session_finalize(&session);
#endif
    return 0;
}
