// A rank's threads as the user numbers them: the program's own from 1, in the order of their birth, and then
// the helpers that MPI and other libraries start.
#pragma once

#include "agent/control/debugged_rank.hpp"

namespace rankdbg::agent {

// The stacks of the program's other threads, with equal ones merged. Nothing if it has only one.
Task<std::optional<std::vector<ThreadGroup>>> otherThreads(DebuggedRank& rank, bool full);

Task<wire::Findings> inspect(DebuggedRank& rank, command::ListThreads query);
Task<wire::Findings> inspect(DebuggedRank& rank, command::SelectThread query);

} // namespace rankdbg::agent
