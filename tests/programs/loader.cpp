// Calls a linked library, and twice loads, calls and unloads the plugin that its argument names.
#include <dlfcn.h>
#include <mpi.h>

extern "C" int linkedTwice(int n);

int main(int argc, char** argv) {
    MPI_Init(&argc, &argv);
    int me = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &me);
    int sum = linkedTwice(me); // mark: call-linked
    for (int round = 0; round < 2; ++round) {
        void* plugin = dlopen(argv[1], RTLD_NOW);                                         // mark: load
        sum += reinterpret_cast<int (*)(int)>(dlsym(plugin, "pluginThrice"))(me + round); // mark: loaded
        dlclose(plugin);
        sum += linkedTwice(me);
    }
    MPI_Finalize();
    return sum == 12 * me + 3 ? 0 : 1;
}
