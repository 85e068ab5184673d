// The text for statistics, arrays and comparisons.
#pragma once

#include "api/replies.hpp"

namespace rankdbg {

// Neither text ends with a newline.
std::string formatStatistics(const Statistics& statistics);
std::string formatArray(const ArrayData& array);
// Whole lines.
std::string formatComparison(const Comparison& comparison);
// A tracepoint logs "a = 1, b = 2". This gives the value of one of its expressions.
std::optional<std::string> loggedPart(const std::string& logged, const std::vector<std::string>& expressions,
                                      std::size_t index);

} // namespace rankdbg
