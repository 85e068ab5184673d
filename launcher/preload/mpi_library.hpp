// The real MPI library behind ours.
#pragma once

#include "preload/handshake.hpp"

namespace rankdbg::preload {

// The next definition of a function after ours, which may be a profiler's. Null if there is none.
void* nextDefinition(const char* name);

// Asks an initialised MPI for the rank and size. False if it is of no family that we know.
bool readRankFromMpi(handshake::Introduction& introduction);

} // namespace rankdbg::preload
