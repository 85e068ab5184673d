// Fills memory with the patterns of heap_records.hpp, and finds where one is broken.
#pragma once

#include "checks/sites.hpp"
#include "rank_abi/heap_records.hpp"

namespace rankdbg::check {

// A byte's value follows from its address, so every aligned double is whole.
void fill(Word from, Word to, std::uint64_t pattern);
std::optional<Word> firstChange(Word from, Word to, std::uint64_t pattern);

// These two are for the slack on both sides of a block.
void fillEdges(const heap::Layout& layout);
std::optional<Word> changeInEdges(const heap::Layout& layout);

} // namespace rankdbg::check
