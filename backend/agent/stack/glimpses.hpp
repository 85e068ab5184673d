// Reads the stack of one thread of a rank that may be running. Only that thread halts, for a moment, and the
// rank does not count as stopped.
#pragma once

#include "agent/stack/rank_stacks.hpp"
#include "io/loop.hpp"

namespace rankdbg::agent {

class Glimpses {
public:
    Glimpses(io::Loop& loop, Threads& threads, RankStacks& stacks)
        : loop_(loop), threads_(threads), stacks_(stacks) {}

    // For a thread that runs. Null if it does not halt in good time, or halts for another reason.
    Task<std::shared_ptr<const Stack>> take(mi::ThreadId thread);
    // For each halt, before the thread goes on.
    Task<> halted(mi::ThreadId thread);

private:
    io::Loop& loop_;
    Threads& threads_;
    RankStacks& stacks_;
    std::multimap<mi::ThreadId, Promise<std::shared_ptr<const Stack>>> wanted_;
};

// Whether a halt would make the thread's system call fail with EINTR, as it does `epoll_wait`.
bool haltWouldDisturb(int pid, int kernelId);

} // namespace rankdbg::agent
