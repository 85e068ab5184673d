// A rank's threads as the user numbers them: the program's own from 1, in the order of their birth, and then
// the helpers that MPI and other libraries start.
#pragma once

#include "agent/control/debugged_rank.hpp"

namespace rankdbg::agent {

struct ThreadView {
    mi::ThreadId id;
    std::shared_ptr<const Stack> stack;
    bool helper = false;
};

// Thread N is at index N - 1. Without `all`, threads that are known as helpers are left out, which saves
// unwinding them.
Task<std::vector<ThreadView>> viewThreads(DebuggedRank& rank, bool all);
Task<Result<ThreadView>> threadNumbered(DebuggedRank& rank, int number);
// The frame that a request names, or else the selected one.
Task<Result<Selection>> frameAt(DebuggedRank& rank, Viewpoint at);
Error noFrameAt(int level, const Stack& stack);

} // namespace rankdbg::agent
