// One rank's answer to each query about arrays and the parts of values.
#pragma once

#include "agent/debugged_rank.hpp"

namespace rankdbg::agent {

// array_queries.cpp
Task<wire::Findings> inspect(DebuggedRank& rank, command::Stats query);
Task<wire::Findings> inspect(DebuggedRank& rank, command::Slice query);
Task<wire::Findings> inspect(DebuggedRank& rank, wire::query::ReadArray query);
// expansion.cpp
Task<wire::Findings> inspect(DebuggedRank& rank, command::Expand query);

} // namespace rankdbg::agent
