// A command for GDB itself, after which its breakpoints are again those that the session lists.
#pragma once

#include "agent/control/debugged_rank.hpp"

namespace rankdbg::agent {

// The ranks share one GDB. What had to be undone is told in the findings' names.
Task<wire::Findings> runRaw(std::vector<DebuggedRank*> ranks, command::RawGdb query);

} // namespace rankdbg::agent
