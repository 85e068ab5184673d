// The sizes of the program's heap blocks, from wrappers of the allocator. The table forgets blocks when it
// is crowded, so an answer may be missing, but is never wrong.
#pragma once

#include "checks/calls/call.hpp"
#include "preload/checks_link.hpp"

#include <optional>

namespace rankdbg::check {

using preload::HeapBlock;

// With --check-memory it also finds the block that merely holds the address.
std::optional<HeapBlock> blockStartingAt(Word address);
// This one searches the whole table.
std::optional<HeapBlock> blockHolding(Word address);

// From now on `onFree` hears when the block that starts at this address is freed or resized.
void watchBlock(Word address);
inline preload::OnFree onFree = nullptr;

} // namespace rankdbg::check
