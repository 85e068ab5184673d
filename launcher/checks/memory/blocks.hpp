// Allocates and frees the program's blocks. Any thread may call these at any time.
#pragma once

#include "checks/memory/callers.hpp"
#include "checks/memory/slots.hpp"
#include "preload/checks_link.hpp"

namespace rankdbg::check {

struct Wanted {
    std::size_t size;
    std::size_t alignment = 2 * heap::edge;
    heap::Family family = heap::Family::Malloc;
    bool zeroed = false;
    std::size_t copied = 0; // from a block that is resized
};

// Null if the next allocator is to give it: for foreign code, and past a limit.
void* allocateBlock(const Wanted& wanted, const CallerFrame& caller);
// For an address in the heap's regions. Nothing, with a finding, unless a live block starts there.
std::optional<Block> blockToFree(Word address, heap::Family family, const CallerFrame& caller);
void freeBlock(Block block, const CallerFrame& caller);
// True if the block has the new size, and is still where it was.
bool resizeInPlace(Block block, std::size_t size);

// Looks for broken patterns around the live blocks, and in the freed ones that are held back.
void checkAllBlocks();

// Hears of the freeing of blocks that are marked as watched.
inline preload::OnFree onWatchedFree = nullptr;

void lockHeap();
void unlockHeap();

} // namespace rankdbg::check
