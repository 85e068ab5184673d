// The constants that the checks need beyond preload::Abi. A test holds those of Open MPI and MPICH against
// their real headers.
#pragma once

#include "preload/mpi_abi.hpp"

namespace rankdbg::check {

enum class Op : std::uint8_t {
    Max,
    Min,
    Sum,
    Prod,
    Land,
    Band,
    Lor,
    Bor,
    Lxor,
    Bxor,
    Minloc,
    Maxloc,
    Replace,
    NoOp,
    User
};
inline constexpr std::array opNames = {
    "MPI_MAX",    "MPI_MIN",    "MPI_SUM",     "MPI_PROD",  "MPI_LAND",
    "MPI_BAND",   "MPI_LOR",    "MPI_BOR",     "MPI_LXOR",  "MPI_BXOR",
    "MPI_MINLOC", "MPI_MAXLOC", "MPI_REPLACE", "MPI_NO_OP", "an operation of its own"};

struct Constants {
    using Handle = preload::Handle;
    const preload::Abi* abi;
    Handle byte;
    Handle packed;
    Handle int64;
    Handle groupNull;
    Handle groupEmpty;
    Handle windowNull;
    Handle opNull;
    std::array<Handle, 14> ops; // in the order of Op
    std::uintptr_t inPlace;
    int root;
    int tagBoundKey;
    int threadSerialized;
    int lockShared;
    int noStore;
    int noPut;
    int noPrecede;
    int noSucceed;
    int cartesian;
    int graph;
    int orderC;
    int orderFortran;
};

inline constexpr Constants openMpiConstants = {.abi = &preload::openMpi,
                                               .byte = {"ompi_mpi_byte", 0},
                                               .packed = {"ompi_mpi_packed", 0},
                                               .int64 = {"ompi_mpi_int64_t", 0},
                                               .groupNull = {"ompi_mpi_group_null", 0},
                                               .groupEmpty = {"ompi_mpi_group_empty", 0},
                                               .windowNull = {"ompi_mpi_win_null", 0},
                                               .opNull = {"ompi_mpi_op_null", 0},
                                               .ops = {{{"ompi_mpi_op_max", 0},
                                                        {"ompi_mpi_op_min", 0},
                                                        {"ompi_mpi_op_sum", 0},
                                                        {"ompi_mpi_op_prod", 0},
                                                        {"ompi_mpi_op_land", 0},
                                                        {"ompi_mpi_op_band", 0},
                                                        {"ompi_mpi_op_lor", 0},
                                                        {"ompi_mpi_op_bor", 0},
                                                        {"ompi_mpi_op_lxor", 0},
                                                        {"ompi_mpi_op_bxor", 0},
                                                        {"ompi_mpi_op_minloc", 0},
                                                        {"ompi_mpi_op_maxloc", 0},
                                                        {"ompi_mpi_op_replace", 0},
                                                        {"ompi_mpi_op_no_op", 0}}},
                                               .inPlace = 1,
                                               .root = -4,
                                               .tagBoundKey = 0,
                                               .threadSerialized = 2,
                                               .lockShared = 2,
                                               .noStore = 8,
                                               .noPut = 4,
                                               .noPrecede = 2,
                                               .noSucceed = 16,
                                               .cartesian = 1,
                                               .graph = 2,
                                               .orderC = 0,
                                               .orderFortran = 1};

constexpr std::array<preload::Handle, 14> numbered(std::uintptr_t base, std::array<unsigned, 14> offsets) {
    std::array<preload::Handle, 14> handles{};
    for (std::size_t index = 0; index < handles.size(); ++index) {
        handles[index] = {nullptr, base + offsets[index]};
    }
    return handles;
}

inline constexpr Constants mpichConstants = {
    .abi = &preload::mpich,
    .byte = {nullptr, 0x4c00010d},
    .packed = {nullptr, 0x4c00010f},
    .int64 = {nullptr, 0x4c00083a},
    .groupNull = {nullptr, 0x08000000},
    .groupEmpty = {nullptr, 0x48000000},
    .windowNull = {nullptr, 0x20000000},
    .opNull = {nullptr, 0x18000000},
    .ops = numbered(0x58000000, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14}),
    .inPlace = ~std::uintptr_t{0},
    .root = -3,
    .tagBoundKey = 0x64400001,
    .threadSerialized = 2,
    .lockShared = 235,
    .noStore = 2048,
    .noPut = 4096,
    .noPrecede = 8192,
    .noSucceed = 16384,
    .cartesian = 2,
    .graph = 1,
    .orderC = 56,
    .orderFortran = 57};

inline constexpr Constants standardConstants = {
    .abi = &preload::standardAbi,
    .byte = {nullptr, 0x247},
    .packed = {nullptr, 0x207},
    .int64 = {nullptr, 0x258},
    .groupNull = {nullptr, 0x108},
    .groupEmpty = {nullptr, 0x109},
    .windowNull = {nullptr, 0x110},
    .opNull = {nullptr, 0x20},
    .ops = numbered(0, {0x23, 0x22, 0x21, 0x24, 0x30, 0x28, 0x31, 0x29, 0x32, 0x2a, 0x38, 0x39, 0x3c, 0x3d}),
    .inPlace = 1,
    .root = -4,
    .tagBoundKey = 501,
    .threadSerialized = 2048,
    .lockShared = 302,
    .noStore = 8192,
    .noPut = 4096,
    .noPrecede = 2048,
    .noSucceed = 16384,
    .cartesian = 211,
    .graph = 212,
    .orderC = 12,
    .orderFortran = 15};

} // namespace rankdbg::check
