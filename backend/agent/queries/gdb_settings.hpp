// Settings that belong to a GDB and not to a process, and so are made once for all the ranks that share it.
#pragma once

#include "agent/control/debugged_rank.hpp"

namespace rankdbg::agent {

Task<wire::Findings> configure(std::vector<DebuggedRank*> ranks, command::Skip query);
Task<wire::Findings> configure(std::vector<DebuggedRank*> ranks, command::Handle query);

} // namespace rankdbg::agent
