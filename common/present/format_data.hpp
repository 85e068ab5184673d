// The text for statistics, arrays and comparisons.
#pragma once

#include "api/replies.hpp"

namespace rankdbg {

// Neither text ends with a newline.
std::string formatStatistics(const Statistics& statistics);
std::string formatArray(const ArrayData& array);
// Whole lines.
std::string formatComparison(const Comparison& comparison);

} // namespace rankdbg
