// The memory that a buffer, a count and a datatype describe.
#pragma once

#include "checks/calls/safe_reads.hpp"
#include "checks/mpi/data/datatypes.hpp"

#include <span>

namespace rankdbg::check {

struct Region {
    Word address = 0;
    std::int64_t count = 0;
    TypePtr type;
    bool written = false;

    [[nodiscard]] std::int64_t bytes() const { return count * type->size; }
    [[nodiscard]] Amount amount() const { return type->times(count); }
    // The first byte that it touches, and the one after the last. There may be holes between them.
    [[nodiscard]] Word from() const {
        return address +
               static_cast<Word>(type->trueFrom + std::min<std::int64_t>(0, (count - 1) * type->extent));
    }
    [[nodiscard]] Word to() const {
        const auto last = std::max<std::int64_t>(0, (count - 1) * type->extent);
        return bytes() == 0 ? from() : address + static_cast<Word>(type->trueFrom + last + type->trueExtent);
    }
    // In order. Nothing if there are more than `most`, or they cannot be worked out.
    [[nodiscard]] std::optional<std::vector<Run>> runs(std::size_t most) const;
};

// The positions of a call's arguments.
struct RegionAt {
    int buffer;
    int count;
    int type;
};

// Checks the count and the datatype. Nothing if they are invalid.
std::optional<Region> describeRegion(Call& call, Word address, std::int64_t count, Word type, bool written);
// Checks the memory itself. `kept`: it is used after the call has returned.
void checkMemory(Call& call, const Region& region, bool kept);
// Both of the above.
std::optional<Region> useRegion(Call& call, RegionAt at, bool written, bool kept);

// For memory whose size the program gives in bytes, or which holds handles or statuses.
void checkBytes(Call& call, Word address, std::int64_t bytes, bool written);

// True only if they certainly share a byte.
bool overlap(const Region& one, const Region& other);
// For two buffers of one call.
void checkApart(Call& call, const Region& read, const Region& written, const char* cure);

// False for what this processor cannot read, such as a GPU's memory.
bool isReadable(const Region& region, const Site& site);
// What a send of the region would carry, without the holes. It must be readable.
void packInto(char* room, const Region& region);

} // namespace rankdbg::check
