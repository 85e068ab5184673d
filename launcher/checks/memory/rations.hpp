// Which blocks get a guard page, and which freed ones are unmapped. A guarded block takes a mapping, of which
// a process has only so many, whole pages, and some microseconds. The caller holds the heap's lock.
#pragma once

#include "checks/memory/slots.hpp"

namespace rankdbg::check {

void beginRations();

// Null if there is room to guard it. Otherwise the limit that it has met, which may be empty if that is no
// news.
const char* refusalOfGuard(std::size_t size, const heap::Origin& origin, bool runTimes);
// `change` is 1 for a block that is mapped, and -1 for one that is unmapped.
void countMapping(int change);
// Likewise for a guarded block that the program gets or frees.
void countGuarded(std::size_t size, heap::Origin& origin, int change);

// Whether a block of that size may be mapped or unmapped now. A stack's first few always may.
bool takeTime(std::size_t size, const heap::Origin& origin);

} // namespace rankdbg::check
