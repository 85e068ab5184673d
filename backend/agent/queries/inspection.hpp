// One rank's answer to each query that only looks.
#pragma once

#include "agent/control/debugged_rank.hpp"

namespace rankdbg::agent {

wire::Findings findingsOf(Rank rank, Answer answer);
wire::Findings failure(const DebuggedRank& rank, const Error& error);

Task<wire::Findings> inspect(DebuggedRank& rank, command::Where query);
Task<wire::Findings> inspect(DebuggedRank& rank, command::SelectFrame query);
Task<wire::Findings> inspect(DebuggedRank& rank, wire::query::DescribeBreakpoint query);
Task<wire::Findings> inspect(DebuggedRank& rank, wire::query::TakeTraces query);
Task<wire::Findings> inspect(DebuggedRank& rank, wire::query::Locate query);
Task<wire::Findings> inspect(DebuggedRank& rank, wire::query::Complete query);
Task<wire::Findings> inspect(DebuggedRank& rank, command::ListSources query);
Task<wire::Findings> inspect(DebuggedRank& rank, command::Environment query);

} // namespace rankdbg::agent
