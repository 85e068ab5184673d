// Gives out the slots of heap_records.hpp, and keeps the table of origins. The caller holds the heap's lock.
#pragma once

#include "checks/sites.hpp"
#include "rank_abi/heap_records.hpp"

// The agent finds it by the name heap::stateSymbol.
// NOLINTNEXTLINE(readability-identifier-naming, bugprone-dynamic-static-initializers): it starts as zeros
extern "C" rankdbg::heap::State rankdbg_heap;

namespace rankdbg::check {

struct Block {
    heap::Position position;

    [[nodiscard]] heap::Slot& slot() const { return *pointerTo<heap::Slot>(position.entry()); }
    [[nodiscard]] heap::Layout layout() const { return heap::layoutOf(rankdbg_heap, position, slot()); }
};

// The block, live or freed, whose slot holds the address.
inline std::optional<Block> blockAround(Word address) {
    const auto position = heap::positionOf(rankdbg_heap, address);
    return position ? std::optional(Block{*position}) : std::nullopt;
}

inline heap::Origin& originAt(std::uint64_t number) {
    return pointerTo<heap::Origin>(heap::originsAt)[number];
}

// False if the heap's addresses cannot be had.
bool beginSlots();
// Enters the callers if they are new.
std::uint32_t originOf(const heap::Callers& callers);

// Nothing if no class is large enough.
std::optional<int> packedClassOf(std::size_t size, std::size_t alignment);
std::optional<int> guardedClassOf(std::size_t size);
// A packed slot has its memory, and a guarded one has none yet. Nothing if the class is full.
std::optional<Block> takeSlot(int sizeClass);
// Its entry stays as it is until the slot is taken again, which for a guarded one is long after.
void returnSlot(Block block);

bool isMapped(Word address);
// Fails if anything is mapped there.
bool mapPages(Word from, Word to, bool populated = false);

} // namespace rankdbg::check
