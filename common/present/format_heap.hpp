// The answer to `heap`.
#pragma once

#include "api/answers.hpp"
#include "api/heap.hpp"

namespace rankdbg {

// The ranks, the lines that hold most, and those that have grown most.
std::string formatHeap(const Answers<HeapUse>& groups);
// A sentence on the ranks that grow, or hold, much more than the others.
std::optional<std::string> pointOutGrowth(const Answers<HeapUse>& groups);

} // namespace rankdbg
