// Adds to a sample what only stacks can tell: the user's own line behind a library or Python, and the MPI
// calls that are not recorded.
#pragma once

#include "agent/control/debugged_rank.hpp"

namespace rankdbg::agent {

// `places` has the place of each site, which is still an address. A site that is replaced gets a new entry.
Task<> addGlimpses(DebuggedRank& rank, mpi::Sample& sample, std::map<mpi::Site, Place>& places);
// For a rank that is never still: one look at where its first MPI thread is.
Task<> addLoopGlimpse(DebuggedRank& rank, mpi::Sample& sample);

} // namespace rankdbg::agent
