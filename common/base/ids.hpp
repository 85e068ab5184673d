// Each kind of number has its own type, so that a rank is never passed as a breakpoint.
#pragma once

#include <compare>

namespace rankdbg {

template <class Tag>
struct Id {
    int value = 0;
    auto operator<=>(const Id&) const = default;
};

using Rank = Id<struct RankTag>;
using BreakpointId = Id<struct BreakpointTag>;
using WatchId = Id<struct WatchTag>;

} // namespace rankdbg
