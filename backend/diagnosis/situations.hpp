// The rows of a diagnosis: what each rank is doing, with ranks in the same situation merged.
#pragma once

#include "diagnosis/wait_graph.hpp"

namespace rankdbg::diagnosis {

// With `proved`, the rows of stuck ranks say so.
Groups<Situation> describeSituations(const JobView& job, const WaitGraph& graph, bool proved);
std::string tabulateSituations(const Groups<Situation>& rows);

} // namespace rankdbg::diagnosis
