// Loads one library and calls it, and then goes on loading others, as which GDB sets its breakpoints anew.
#include <dlfcn.h>
#include <mpi.h>

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    int numbers[3] = {0, 0, 0};
    void* library = dlopen(argv[1], RTLD_NOW);
    void (*kernel)(int, int*) = 0;
    *(void**)&kernel = dlsym(library, "late_kernel");
    kernel(3, numbers);
    MPI_Barrier(MPI_COMM_WORLD);
    dlopen(argv[2], RTLD_NOW);
    MPI_Barrier(MPI_COMM_WORLD);
    kernel(3, numbers);
    dlclose(library);
    MPI_Finalize();
}
