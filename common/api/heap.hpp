// What --check-memory knows of a rank's heap.
#pragma once

#include "api/stops.hpp"

namespace rankdbg {

// The blocks that one line has allocated.
struct HeapLine {
    Place place;
    std::int64_t bytes = 0;
    std::int64_t blocks = 0;
    std::optional<std::int64_t> growth; // of the bytes, since the last `heap`
    auto operator<=>(const HeapLine&) const = default;
};
BOOST_DESCRIBE_STRUCT(HeapLine, (), (place, bytes, blocks, growth))

struct HeapUse {
    std::int64_t bytes = 0;
    std::int64_t blocks = 0;
    std::int64_t peak = 0;
    std::optional<std::int64_t> growth;
    std::vector<HeapLine> lines;
    std::optional<bool> cut; // lines with little memory and little growth are left out
    auto operator<=>(const HeapUse&) const = default;
};
BOOST_DESCRIBE_STRUCT(HeapUse, (), (bytes, blocks, peak, growth, lines, cut))

} // namespace rankdbg
