/* Writes and holds text that a page or an XML file must not obey. With an argument it then crashes. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    int me = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &me);
    const char* markup = "</pre></title>]]><img id=planted src=x><script>document.title='obeyed'</script>";
    if (me == 0) {
        printf("%s\n\033[31m \377\376 \357\277\277 & gr\303\274n\r\nno newline", markup);
        fflush(stdout);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    volatile int* nowhere = NULL;
    if (argc > 1 && me == 0) {
        *nowhere = 1; /* <img id=planted src=x> */
    }
    MPI_Finalize();
    return 0;
}
