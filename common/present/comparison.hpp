// What stands out when one value is held side by side across ranks.
#pragma once

#include "api/replies.hpp"

namespace rankdbg {

// With `hexadecimal`, the user has asked for that format, so what looks like an address is a number.
Comparison compareRanks(const Answers<ValueText>& groups, bool hexadecimal = false);
// The statistics of all the ranks' arrays together. Nothing if no rank has any.
std::optional<Statistics> combineStatistics(const Answers<ArraySummary>& groups);
// The reply to `compare` for values that are no arrays.
reply::Compared compared(const Answers<ValueText>& groups);
// For the field `leftOut`.
inline std::optional<RankSet> unlessEmpty(RankSet ranks) {
    return ranks.empty() ? std::nullopt : std::optional(std::move(ranks));
}

// Each process has addresses of its own, so two pointers are alike unless one is null.
bool differInAddressesOnly(const Answers<ValueText>& groups);

} // namespace rankdbg
