// The findings of --check-memory. The caller must not hold the heap's lock, since the rank may stop here.
#pragma once

#include "checks/memory/callers.hpp"
#include "checks/memory/slots.hpp"

namespace rankdbg::check {

struct Access {
    Word address;
    Word instruction;
    const char* verb;
};

// At a guard page, or in a freed block.
void reportAccess(Block block, const Access& access);
// Without a caller it is found at the end of the run.
void reportBrokenEdge(Block block, Word changed, const CallerFrame* caller);
void reportWriteAfterFree(Block block, Word changed);
// `block` is the one around the address.
void reportBadFree(Word address, std::optional<Block> block, heap::Family family, const CallerFrame& caller);
void reportWrongFamily(Block block, heap::Family family, const CallerFrame& caller);
// Reports a size that is an unset integer times that of an element.
void checkSize(std::size_t size, const CallerFrame& caller);
// For an address outside the heap's regions. True, with a finding, if no allocator can have given it.
bool reportIfNeverAllocated(Word address, const CallerFrame& caller);

// Says nothing for a null or empty text.
void tellLimit(const char* text);

} // namespace rankdbg::check
