// The file names of MPI's libraries, and of the other libraries that the user has not written.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <string_view>

namespace rankdbg::mpi {

// Those that define MPI's C functions. Cray builds its MPI once for each compiler, as in
// libmpi_gnu_123.so.12, or formerly libmpich_gnu_82.so.3.
inline constexpr std::array libraryPrefixes = {
    "libmpi.",       "libmpich.",     "libmpi_abi.",    "libmpi_ibm.",  "libmpi_cray.",
    "libmpi_gnu",    "libmpi_intel.", "libmpi_nvidia.", "libmpi_aocc.", "libmpi_amd.",
    "libmpich_cray", "libmpich_gnu",  "libmpich_intel."};

template <class Prefixes>
bool startsWithAny(std::string_view name, const Prefixes& prefixes) {
    return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

inline bool isMpiLibrary(const char* path) {
    const char* slash = std::strrchr(path, '/');
    return startsWithAny(slash != nullptr ? slash + 1 : path, libraryPrefixes);
}

// With the bindings and the parts of an MPI.
inline bool isPartOfMpi(std::string_view name) {
    constexpr std::array parts = {"libmpichfort",  "libmpichcxx",  "libmpifort",    "libmpicxx.",
                                  "libmpi_mpifh.", "libmpi_cxx.",  "libmpi_usempi", "libmpi_ibm",
                                  "libopen-pal.",  "libopen-rte.", "libpmix.",      "mca_"};
    return startsWithAny(name, libraryPrefixes) || startsWithAny(name, parts);
}

// What an MPI uses to reach other ranks. These have threads and signal handlers of their own.
inline bool isNetwork(std::string_view name) {
    constexpr std::array networks = {"libucs.",  "libucp.",        "libuct",     "libucm.",
                                     "libpsm",   "libinfinipath.", "libfabric.", "libmca_",
                                     "libevent", "libibverbs.",    "libhwloc."};
    return startsWithAny(name, networks);
}

// The run times that allocate on a program's behalf.
inline bool isLanguageLibrary(std::string_view name) {
    return startsWithAny(name, std::array{"libstdc++.", "libc++", "libgfortran.", "libifcore"});
}

inline bool isSanitizer(std::string_view name) {
    return startsWithAny(name, std::array{"libasan.", "libubsan.", "libtsan.", "liblsan.", "libclang_rt."});
}

// Compilers built at a site often carry line information in these, which does not make them the user's.
inline bool isSystemLibrary(std::string_view name) {
    constexpr std::array others = {"libc.",     "libc-2",       "libm.",    "ld-linux", "libpthread",
                                   "libgcc_s.", "libquadmath.", "libgomp.", "libomp.",  "libiomp5."};
    return startsWithAny(name, others) || isLanguageLibrary(name) || isSanitizer(name);
}

} // namespace rankdbg::mpi
