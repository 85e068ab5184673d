// The heap of --check-memory, as the agent reads it. It lies at fixed addresses, far from all else, so an
// address alone tells its block, and what is not mapped there serves as guard pages.
//
// Each class of sizes has a region of equal slots, and a table with a Slot for each. In a packed class the
// slots touch each other, and patterns lie between the blocks. In a guarded class each block is a mapping of
// its own, in the middle half of its slot.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>

namespace rankdbg::heap {

using Address = std::uint64_t;

constexpr const char* library = "librankdbg-check-memory";
constexpr const char* stateSymbol = "rankdbg_heap";
constexpr const char* guardVariable = "RANKDBG_GUARD_PAGE"; // above, below or none

// As doubles they are signalling NaNs, as floats quiet ones, and as pointers invalid.
constexpr std::uint64_t unsetPattern = 0x7FF7'FFFF'7FF7'FFFF;
constexpr std::uint64_t freedPattern = 0x7FF7'DEAD'7FF7'DEAD;
constexpr std::uint64_t edgePattern = 0x7FF7'ED6E'7FF7'ED6E;

enum class Guard : std::uint8_t { Above, Below, None };
enum class Use : std::uint8_t { Never, Live, Freed };
enum class Family : std::uint8_t { Malloc, New, NewArray };

constexpr unsigned originBits = 17;
constexpr unsigned indexBits = 30;
constexpr unsigned sizeBits = 37;
constexpr unsigned originMask = (1U << originBits) - 1;
constexpr unsigned indexMask = (1U << indexBits) - 1;
constexpr std::uint64_t sizeMask = (std::uint64_t{1} << sizeBits) - 1;

struct Slot {
    std::uint64_t size : sizeBits;
    std::uint64_t alignmentBits : 5;
    Use use : 2;
    Family family : 2;
    bool runTimes : 1; // a language's run time has allocated it, perhaps for itself
    bool watched : 1;  // by the checks of MPI
    bool damaged : 1;  // that has been reported
    bool opened : 1;   // a guard page has been mapped, to let the program go on
    std::uint64_t spare : 14;
    std::uint64_t allocatedBy : originBits;
    std::uint64_t freedBy : originBits;
    std::uint64_t next : indexBits; // in a list of free slots
};

// Return addresses, innermost first, and then zeros.
using Callers = std::array<Address, 16>;

// A stack that has allocated or freed. The first stands for those that the table has no room for.
struct Origin {
    Callers callers;
    std::int64_t bytes;
    std::int64_t blocks;
    std::uint32_t allocations; // it stops counting at its largest value
    std::uint32_t smallGuarded;
    std::uint32_t next; // with the same hash
};

constexpr int fineClasses = 15; // 32 to 256 bytes, in steps of 16
constexpr int packedClasses = fineClasses + 40;
constexpr int classes = packedClasses + 24;
constexpr unsigned regionBits = 38;
constexpr unsigned tableBits = 34;
constexpr Address regionsAt = 0x3800'0000'0000;
constexpr Address tablesAt = regionsAt + (Address{classes} << regionBits);
constexpr Address originsAt = tablesAt + (Address{classes} << tableBits);
constexpr Address arenaEnd = originsAt + (Address{1} << tableBits);
// The least pattern on each side of a packed block.
constexpr std::uint64_t edge = 8;

struct State {
    bool active;
    Guard guard;
    std::uint64_t pageSize;
    std::int64_t bytes;
    std::int64_t blocks;
    std::int64_t peak;
    std::uint32_t origins;
    std::array<std::uint32_t, classes> used; // how many slots of each class have ever been given out
};

constexpr std::uint64_t strideOf(int sizeClass) {
    if (sizeClass >= packedClasses) {
        return std::uint64_t{16384} << (sizeClass - packedClasses);
    }
    const auto step = static_cast<std::uint64_t>(sizeClass - fineClasses);
    return sizeClass < fineClasses ? 32 + 16 * static_cast<std::uint64_t>(sizeClass)
                                   : (320 + 64 * (step % 4)) << (step / 4);
}

constexpr Address roundUp(Address number, std::uint64_t powerOfTwo) {
    return (number + powerOfTwo - 1) & ~(powerOfTwo - 1);
}

struct Position {
    int sizeClass = 0;
    std::uint32_t index = 0;

    [[nodiscard]] constexpr bool isGuarded() const { return sizeClass >= packedClasses; }
    [[nodiscard]] constexpr Address region() const {
        return regionsAt + (static_cast<Address>(sizeClass) << regionBits);
    }
    // A packed slot begins with its edge, so that its block is aligned.
    [[nodiscard]] constexpr Address start() const {
        return region() + index * strideOf(sizeClass) + (isGuarded() ? 0 : edge);
    }
    [[nodiscard]] constexpr Address entry() const {
        return tablesAt + (static_cast<Address>(sizeClass) << tableBits) + index * sizeof(Slot);
    }
};

constexpr bool isInRegions(Address address) {
    return regionsAt <= address && address < tablesAt;
}

// Nothing unless the address is in a slot that has been used.
constexpr std::optional<Position> positionOf(const State& state, Address address) {
    if (!isInRegions(address)) {
        return std::nullopt;
    }
    const Position first{static_cast<int>((address - regionsAt) >> regionBits)};
    const auto index = (address - first.start()) / strideOf(first.sizeClass);
    return index < state.used[static_cast<std::size_t>(first.sizeClass)]
               ? std::optional(Position{first.sizeClass, static_cast<std::uint32_t>(index)})
               : std::nullopt;
}

// A block, within the memory that its slot gives it.
struct Layout {
    Address from;
    Address block;
    Address end;
    Address to;
};

constexpr Layout layoutOf(const State& state, Position position, const Slot& slot) {
    const auto alignment = std::uint64_t{1} << slot.alignmentBits;
    const auto stride = strideOf(position.sizeClass);
    const std::uint64_t size = slot.size;
    if (!position.isGuarded()) {
        const Address block = roundUp(position.start() + edge, alignment);
        return {position.start(), block, block + size, position.start() + stride};
    }
    const Address from = position.start() + stride / 4;
    const Address to = from + roundUp(std::max<std::uint64_t>(size, 1), state.pageSize);
    const Address block = state.guard == Guard::Below ? from : to - roundUp(size, alignment);
    return {from, block, block + size, to};
}

} // namespace rankdbg::heap
