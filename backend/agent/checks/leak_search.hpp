// Finds the blocks that nothing points to. Any word that holds an address in a block's slot counts as a
// pointer, so a leak may be missed, and a block is wrongly listed only if the program hides its pointer.
#pragma once

#include "agent/checks/inspection.hpp"
#include "agent/checks/rank_heap.hpp"

namespace rankdbg::agent {

// What one halted thread holds.
struct ThreadRoots {
    heap::Address stack = 0; // what lies below it is dead
    std::vector<heap::Address> registers;
};

// These three must be used on a fiber. At the start of a line, unoptimised code has nothing in scratch
// registers.
ThreadRoots rootsOfThread(const Inspection& at, bool atLineStart);
// Those of the frame that has called `exit` or MPI_Finalize, since the frames inside it lie over dead ones.
ThreadRoots rootsAtEnd(const Inspection& at);
// Only its `lines` are set.
HeapUse findLeaks(RankHeap& heap, symbols::Memory& memory, int pid, const std::vector<ThreadRoots>& threads);

} // namespace rankdbg::agent
