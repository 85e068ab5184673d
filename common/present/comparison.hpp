// What stands out when one value is held side by side across ranks.
#pragma once

#include "api/events.hpp"

namespace rankdbg {

Comparison compareRanks(const Answers& groups);
// The statistics of all the ranks' arrays together. Nothing if no rank has any.
std::optional<Statistics> combineStatistics(const Answers& groups);

} // namespace rankdbg
