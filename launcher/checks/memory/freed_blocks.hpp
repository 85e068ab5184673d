// What becomes of a freed block. A guarded one is unmapped, so that any use faults. A packed one is filled
// with a pattern, and held back for a while.
#pragma once

#include "checks/memory/slots.hpp"

namespace rankdbg::check {

constexpr const char* limitOfHaste = "Some lines allocate and free so often that not all of their blocks are "
                                     "guarded, or protected once freed.";

// These two take the heap's lock.
void holdBack(Block block);
void releaseHeldBlocks();

// A guarded block of as many pages, which there was no time to unmap. The caller holds the heap's lock.
std::optional<Block> takeWarmBlock(std::size_t size);

} // namespace rankdbg::check
