/* Three OpenMP threads on each rank, and a child process. */
#include <mpi.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

/* Not from omp.h, which the linter's compiler lacks. */
int omp_get_thread_num(void); /* NOLINT(readability-identifier-naming) */

int total = 0;

int main(int argc, char** argv) {
    int provided = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
#pragma omp parallel num_threads(3)
    {
        int id = omp_get_thread_num();
        int share = id + 1; /* mark: share */
#pragma omp barrier
#pragma omp atomic
        total += share; /* mark: add */
    }
    if (fork() == 0) {
        execlp("echo", "echo", "child", (char*)NULL);
        _exit(1);
    }
    wait(NULL);
    printf("total %d\n", total); /* mark: done */
    MPI_Finalize();
    return 0;
}
