// Sentences that name the mistake behind a hang.
#pragma once

#include "diagnosis/cycles.hpp"

namespace rankdbg::diagnosis {

// Collectives that differ among a communicator's members, whether or not anybody waits in them.
std::vector<std::string> findDisagreements(const JobView& job);
// `disagree` says that differing collectives have been reported, which explains the waits in collectives.
std::vector<std::string> explainDeadlock(const JobView& job, const WaitGraph& graph, const Cycles& cycles,
                                         bool disagree);
// Names the ranks at the ends of the chains of waits, which hold up the others.
std::vector<std::string> explainWaiting(const JobView& job, const WaitGraph& graph);

} // namespace rankdbg::diagnosis
