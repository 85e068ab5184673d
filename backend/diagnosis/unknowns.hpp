// The ranks of which the records cannot tell whether they will go on. They must never pass for healthy.
#pragma once

#include "diagnosis/wait_graph.hpp"

namespace rankdbg::diagnosis {

// Whether the call may be waiting for something that the records do not show.
bool isUnexplained(const JobView& job, const Wait& wait);
// The stack of a rank that is inside a call which is not recorded; otherwise null.
const mpi::Glimpse* inUnrecordedCall(const RankView& rank);
// A sentence for each such call, with a stack if there is one.
std::vector<std::string> explainUnknowns(const JobView& job, const WaitGraph& graph);

} // namespace rankdbg::diagnosis
