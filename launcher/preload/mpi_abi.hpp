// What differs between the MPI families, since the library is built without any mpi.h.
// A test holds the tables of Open MPI and MPICH against their real headers.
#pragma once

#include <array>
#include <cstdint>

namespace rankdbg::preload {

// A handle is either the address of an exported object or a constant. Both travel in an integer register.
struct Handle {
    const char* symbol;
    std::uintptr_t constant;
};

struct Abi {
    const char* marker; // a symbol that this family alone exports
    Handle commWorld;
    Handle commSelf;
    Handle commNull;
    Handle requestNull;
    Handle datatypeNull;
    std::size_t handleSize; // except for MPI_File, which is always a pointer
    int anySource;
    int procNull;
    std::uintptr_t statusIgnore; // for one status or many
    std::size_t statusSize;
    std::size_t sourceOffset; // of MPI_SOURCE in a status; MPI_TAG follows it
    int lockExclusive;
    int modeNoCheck;
    int anyTag = -1;
    int threadMultiple = 3;
};

constexpr int undefined = -32766; // in every family

inline constexpr Abi openMpi = {.marker = "ompi_mpi_comm_world",
                                .commWorld = {"ompi_mpi_comm_world", 0},
                                .commSelf = {"ompi_mpi_comm_self", 0},
                                .commNull = {"ompi_mpi_comm_null", 0},
                                .requestNull = {"ompi_request_null", 0},
                                .datatypeNull = {"ompi_mpi_datatype_null", 0},
                                .handleSize = sizeof(void*),
                                .anySource = -1,
                                .procNull = -2,
                                .statusIgnore = 0,
                                .statusSize = 24,
                                .sourceOffset = 0,
                                .lockExclusive = 1,
                                .modeNoCheck = 1};
inline constexpr Abi mpich = {.marker = "MPIR_Dup_fn",
                              .commWorld = {nullptr, 0x44000000},
                              .commSelf = {nullptr, 0x44000001},
                              .commNull = {nullptr, 0x04000000},
                              .requestNull = {nullptr, 0x2c000000},
                              .datatypeNull = {nullptr, 0x0c000000},
                              .handleSize = sizeof(int),
                              .anySource = -2,
                              .procNull = -1,
                              .statusIgnore = 1,
                              .statusSize = 20,
                              .sourceOffset = 8,
                              .lockExclusive = 234,
                              .modeNoCheck = 1024};
inline constexpr std::array abis = {openMpi, mpich};

// That of MPI 5. The marker is the function that tells whether a library has it.
inline constexpr Abi standardAbi = {.marker = "PMPI_Abi_get_version",
                                    .commWorld = {nullptr, 0x101},
                                    .commSelf = {nullptr, 0x102},
                                    .commNull = {nullptr, 0x100},
                                    .requestNull = {nullptr, 0x180},
                                    .datatypeNull = {nullptr, 0x200},
                                    .handleSize = sizeof(void*),
                                    .anySource = -1,
                                    .procNull = -3,
                                    .statusIgnore = 0,
                                    .statusSize = 32,
                                    .sourceOffset = 0,
                                    .lockExclusive = 301,
                                    .modeNoCheck = 1024,
                                    .anyTag = -2,
                                    .threadMultiple = 4096};

} // namespace rankdbg::preload
