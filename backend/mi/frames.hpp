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
    // Those of the innermost frame that its variables are found by, by DWARF's numbers. It may give none.
    Task<std::map<unsigned, std::uint64_t>> frameRegisters(ThreadId thread);
    Task<Result<int>> stackDepth(ThreadId thread);
    Task<Result<std::vector<Local>>> locals(Context context);

private:
    Connection& connection_;
};

} // namespace rankdbg::mi
