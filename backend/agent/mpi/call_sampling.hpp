// One rank's answers about its MPI calls. A rank without records gives none.
#pragma once

#include "agent/control/debugged_rank.hpp"

namespace rankdbg::agent {

Task<wire::Findings> inspect(DebuggedRank& rank, wire::query::SampleCalls query);
Task<wire::Findings> inspect(DebuggedRank& rank, wire::query::FindStalled query);

} // namespace rankdbg::agent
