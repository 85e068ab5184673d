// Sentences that name the mistake behind a hang.
#pragma once

#include "diagnosis/wait_graph.hpp"

namespace rankdbg::diagnosis {

// Collectives that differ among a communicator's members, whether or not anybody waits in them.
std::vector<std::string> findDisagreements(const JobView& job);
// `disagree`: that has been reported, and explains the collectives that wait.
std::vector<std::string> explainDeadlock(const JobView& job, const WaitGraph& graph, bool disagree);
// The ranks at the end of the chains of waits.
std::vector<std::string> explainWaiting(const JobView& job, const WaitGraph& graph);

} // namespace rankdbg::diagnosis
