// The real MPI library behind ours.
#pragma once

#include "preload/mpi_abi.hpp"
#include "rank_abi/handshake.hpp"

namespace rankdbg::preload {

// The next definition of a function after ours, which may be a profiler's. Null if there is none.
[[gnu::noinline]] void* nextDefinition(const char* name);

// The definition that `caller` would have reached without our library. Ends the process if there is none.
[[gnu::noinline]] void* definitionFor(const char* name, const void* caller);

// Null if the MPI is of no family that we know.
const Abi* loadedAbi();
std::uintptr_t resolve(Handle handle);

// Asks an initialised MPI for the rank and size. False if it is of no family that we know.
bool readRankFromMpi(handshake::Introduction& introduction);
// `session` points to an MPI_Session.
bool readRankFromSession(const void* session, handshake::Introduction& introduction);

} // namespace rankdbg::preload
