// The file names of the libraries that define MPI's C functions.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>

namespace rankdbg::mpi {

// Cray builds its MPI once for each compiler, as in libmpi_gnu_123.so.12, or formerly libmpich_gnu_82.so.3.
inline constexpr std::array libraryPrefixes = {
    "libmpi.",       "libmpich.",     "libmpi_abi.",    "libmpi_ibm.",  "libmpi_cray.",
    "libmpi_gnu",    "libmpi_intel.", "libmpi_nvidia.", "libmpi_aocc.", "libmpi_amd.",
    "libmpich_cray", "libmpich_gnu",  "libmpich_intel."};

inline bool isMpiLibrary(const char* path) {
    const char* slash = std::strrchr(path, '/');
    const char* name = slash != nullptr ? slash + 1 : path;
    return std::ranges::any_of(libraryPrefixes, [name](const char* prefix) {
        return std::strncmp(name, prefix, std::strlen(prefix)) == 0;
    });
}

} // namespace rankdbg::mpi
