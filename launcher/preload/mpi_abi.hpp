// What differs between the MPI families, since the library is built without any mpi.h.
// A test holds this table against each real header.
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
    std::size_t handleSize; // except for MPI_File, which is a pointer in both families
    int anySource;
    int procNull;
    std::uintptr_t statusIgnore; // for one status or many
    std::size_t statusSize;
    std::size_t sourceOffset; // of MPI_SOURCE in a status; MPI_TAG follows it
    int lockExclusive;
    int modeNoCheck;
};

// These are equal in both families.
constexpr int anyTag = -1;
constexpr int undefined = -32766;
constexpr int threadMultiple = 3;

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

} // namespace rankdbg::preload
