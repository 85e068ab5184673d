#include "preload/mpi_library.hpp"

#include "preload/mpi_abi.hpp"

#include <dlfcn.h>
#include <link.h>

namespace rankdbg::preload {
namespace {

// Python's mpi4py loads MPI privately, out of RTLD_NEXT's sight. Then it is found by its file name.
void* privateMpi() {
    const char* path = nullptr;
    ::dl_iterate_phdr(
        [](dl_phdr_info* library, std::size_t, void* found) {
            const bool isMpi = std::strstr(library->dlpi_name, "/libmpi.so") != nullptr ||
                               std::strstr(library->dlpi_name, "/libmpich.so") != nullptr;
            if (isMpi) {
                *static_cast<const char**>(found) = library->dlpi_name;
            }
            return isMpi ? 1 : 0;
        },
        static_cast<void*>(&path));
    return path != nullptr ? ::dlopen(path, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
}

void* find(void* scope, const char* name) {
    void* found = ::dlsym(scope, name);
    void* library = found == nullptr ? privateMpi() : nullptr;
    return library != nullptr ? ::dlsym(library, name) : found;
}

// The program may hold the live copy of MPI's objects, so they are searched for from the start.
std::uintptr_t resolve(Handle handle) {
    return handle.symbol != nullptr ? reinterpret_cast<std::uintptr_t>(find(RTLD_DEFAULT, handle.symbol))
                                    : handle.constant;
}

} // namespace

void* nextDefinition(const char* name) {
    return find(RTLD_NEXT, name);
}

bool readRankFromMpi(handshake::Introduction& introduction) {
    using Ask = int (*)(std::uintptr_t, int*);
    const auto askRank = reinterpret_cast<Ask>(nextDefinition("PMPI_Comm_rank"));
    const auto askSize = reinterpret_cast<Ask>(nextDefinition("PMPI_Comm_size"));
    for (const Abi& abi : abis) {
        if (askRank != nullptr && askSize != nullptr && find(RTLD_DEFAULT, abi.marker) != nullptr) {
            const auto world = resolve(abi.commWorld);
            return askRank(world, &introduction.rank) == 0 && askSize(world, &introduction.size) == 0;
        }
    }
    return false;
}

} // namespace rankdbg::preload
