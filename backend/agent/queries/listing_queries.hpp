// One rank's answer to each query about memory, machine code and symbols.
#pragma once

#include "agent/control/debugged_rank.hpp"

namespace rankdbg::agent {

// listing_queries.cpp
Task<wire::Findings> inspect(DebuggedRank& rank, wire::query::Listing query);
Task<wire::Findings> inspect(DebuggedRank& rank, wire::query::ListLibraries query);
// The names are the functions' locations, as `break` takes them.
Task<wire::Findings> inspect(DebuggedRank& rank, command::BreakMatching query);
// module_queries.cpp

} // namespace rankdbg::agent
