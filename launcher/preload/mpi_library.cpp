#include "preload/mpi_library.hpp"

#include "rank_abi/mpi_libraries.hpp"

#include <cstdio>
#include <dlfcn.h>
#include <link.h>

namespace rankdbg::preload {
namespace {

// Python's mpi4py loads MPI privately, where RTLD_NEXT cannot see it. This finds MPI by its file name.
void* privateMpi() {
    const char* path = nullptr;
    ::dl_iterate_phdr(
        [](dl_phdr_info* library, std::size_t, void* found) {
            const bool isMpi = mpi::isMpiLibrary(library->dlpi_name);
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

} // namespace

// The program itself may hold the live copy of an MPI object, so the search starts at the program.
std::uintptr_t resolve(Handle handle) {
    return handle.symbol != nullptr ? reinterpret_cast<std::uintptr_t>(find(RTLD_DEFAULT, handle.symbol))
                                    : handle.constant;
}

const Abi* loadedAbi() {
    // A library of MPI 5 that has its maker's own ABI gives -1.
    using AskVersion = int (*)(int*, int*);
    int major = -1;
    int minor = -1;
    if (const auto ask = reinterpret_cast<AskVersion>(nextDefinition(standardAbi.marker));
        ask != nullptr && ask(&major, &minor) == 0 && major > 0) {
        return major == 1 ? &standardAbi : nullptr;
    }
    for (const Abi& abi : abis) {
        if (find(RTLD_DEFAULT, abi.marker) != nullptr) {
            return &abi;
        }
    }
    return nullptr;
}

void* definitionFor(const char* name, const void* caller) {
    void* found = nextDefinition(name);
    // A privately loaded library may bring its own binding, or a serial stand-in for MPI.
    if (Dl_info library{}; found == nullptr && ::dladdr(caller, &library) != 0) {
        void* scope = ::dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
        found = scope != nullptr ? ::dlsym(scope, name) : nullptr;
    }
    if (found == nullptr) {
        ::dprintf(STDERR_FILENO, "rankdbg: the program calls %s, which no loaded library has.\n", name);
        ::_exit(1);
    }
    return found;
}

void* nextDefinition(const char* name) {
    return find(RTLD_NEXT, name);
}

bool readRankFromMpi(handshake::Introduction& introduction) {
    using Ask = int (*)(std::uintptr_t, int*);
    const auto askRank = reinterpret_cast<Ask>(nextDefinition("PMPI_Comm_rank"));
    const auto askSize = reinterpret_cast<Ask>(nextDefinition("PMPI_Comm_size"));
    const Abi* abi = loadedAbi();
    if (askRank == nullptr || askSize == nullptr || abi == nullptr) {
        return false;
    }
    const auto world = resolve(abi->commWorld);
    return askRank(world, &introduction.rank) == 0 && askSize(world, &introduction.size) == 0;
}

bool readRankFromSession(const void* session, handshake::Introduction& introduction) {
    using Ask = int (*)(std::uintptr_t, int*);
    const auto groupOf = reinterpret_cast<int (*)(std::uintptr_t, const char*, void*)>(
        nextDefinition("PMPI_Group_from_session_pset"));
    const auto askRank = reinterpret_cast<Ask>(nextDefinition("PMPI_Group_rank"));
    const auto askSize = reinterpret_cast<Ask>(nextDefinition("PMPI_Group_size"));
    const auto release = reinterpret_cast<int (*)(void*)>(nextDefinition("PMPI_Group_free"));
    const Abi* abi = loadedAbi();
    if (groupOf == nullptr || askRank == nullptr || askSize == nullptr || release == nullptr ||
        abi == nullptr) {
        return false;
    }
    const auto handleIn = [abi](const void* place) -> std::uintptr_t {
        return abi->handleSize == sizeof(int) ? *static_cast<const unsigned*>(place)
                                              : *static_cast<const std::uintptr_t*>(place);
    };
    std::uintptr_t group = 0;
    if (groupOf(handleIn(session), "mpi://WORLD", &group) != 0) {
        return false;
    }
    const bool known = askRank(handleIn(&group), &introduction.rank) == 0 &&
                       askSize(handleIn(&group), &introduction.size) == 0;
    release(&group);
    return known;
}

} // namespace rankdbg::preload
