// Turns `continue`, `next`, `step`, `finish`, `until`, `stepi` and `nexti` into a run for the rank's runner.
#pragma once

#include "agent/control/debugged_rank.hpp"

namespace rankdbg::agent {

// `frame` is the selected one. With `until`, that breakpoint stands at the command's location.
Task<Result<RankRunner::Run>> planRun(DebuggedRank& rank, Selection frame, command::Resume how,
                                      std::optional<UntilId> until);

} // namespace rankdbg::agent
