// A thread's stack, and the variables of a frame.
#pragma once

#include "io/task.hpp"
#include "mi/types.hpp"

namespace rankdbg::mi {

class Connection;

class Frames {
public:
    explicit Frames(Connection& connection) : connection_(connection) {}

    Task<Result<std::vector<CodePoint>>> stack(ThreadId thread, int limit);
    Task<Result<int>> stackDepth(ThreadId thread);
    Task<Result<std::vector<Local>>> locals(Context context);

private:
    Connection& connection_;
};

} // namespace rankdbg::mi
