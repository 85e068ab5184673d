// The sizes of the program's heap blocks, from wrappers of the allocator. The table forgets blocks when it
// is crowded, so an answer may be missing, but is never wrong.
#pragma once

#include "checks/sites.hpp"

#include <optional>

namespace rankdbg::check {

struct HeapBlock {
    Word address;
    std::size_t size;
};

std::optional<HeapBlock> blockStartingAt(Word address);
// This one searches the whole table.
std::optional<HeapBlock> blockHolding(Word address);

// From now on `onFree` hears when the block that starts at this address is freed or resized.
void watchBlock(Word address);
inline void (*onFree)(HeapBlock block, Word site) = nullptr;

// Set while the checks themselves run, whose blocks are of no interest.
inline thread_local bool insideChecks = false;

} // namespace rankdbg::check
