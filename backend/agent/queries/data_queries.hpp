// One rank's answer to each query about values. The files are in evaluation/.
#pragma once

#include "agent/control/debugged_rank.hpp"

namespace rankdbg::agent {

// value_queries.cpp
Task<wire::Findings> inspect(DebuggedRank& rank, wire::query::Evaluate query);
Task<wire::Findings> inspect(DebuggedRank& rank, command::Locals query);
// array_queries.cpp
Task<wire::Findings> inspect(DebuggedRank& rank, command::Stats query);
Task<wire::Findings> inspect(DebuggedRank& rank, command::Slice query);
Task<wire::Findings> inspect(DebuggedRank& rank, wire::query::ReadArray query);
// expansion.cpp
Task<wire::Findings> inspect(DebuggedRank& rank, command::Expand query);
// module_queries.cpp
Task<wire::Findings> inspect(DebuggedRank& rank, command::ListModules query);

// What `work` finds in the selected frame, or the error.
Task<wire::Findings> inSelectedFrame(DebuggedRank& rank, std::function<wire::Findings(Frames&)> work);

} // namespace rankdbg::agent
