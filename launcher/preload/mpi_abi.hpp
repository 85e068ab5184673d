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
};

constexpr Abi openMpi = {"ompi_mpi_comm_world", {"ompi_mpi_comm_world", 0}};
constexpr Abi mpich = {"MPIR_Dup_fn", {nullptr, 0x44000000}};
constexpr std::array abis = {openMpi, mpich};

} // namespace rankdbg::preload
