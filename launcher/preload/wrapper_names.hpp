// The symbols under which a program may reach one MPI call. The file that expands these macros defines
// RANKDBG_C_WRAPPER and RANKDBG_FORTRAN_WRAPPER.
#pragma once

// Open MPI's Fortran bindings and MPICH's mpi_f08 call only the PMPI_ names.
#define RANKDBG_WRAPPERS(name, fortran, ...)                                                                 \
    RANKDBG_C_WRAPPER(MPI_##name, name, false)                                                               \
    RANKDBG_C_WRAPPER(PMPI_##name, name, false)                                                              \
    RANKDBG_FORTRAN_WRAPPER(mpi_##fortran##_)                                                                \
    RANKDBG_FORTRAN_WRAPPER(mpi_##fortran##_f08_)

#define RANKDBG_LARGE_WRAPPERS(name, fortran, ...)                                                           \
    RANKDBG_WRAPPERS(name, fortran, __VA_ARGS__)                                                             \
    RANKDBG_C_WRAPPER(MPI_##name##_c, name, true)                                                            \
    RANKDBG_C_WRAPPER(PMPI_##name##_c, name, true)                                                           \
    RANKDBG_FORTRAN_WRAPPER(mpi_##fortran##_f08ts_)                                                          \
    RANKDBG_FORTRAN_WRAPPER(mpi_##fortran##_f08ts_large_)
