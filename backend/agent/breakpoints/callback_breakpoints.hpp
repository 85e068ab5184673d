// While GDB passes over the C++ standard library it would also pass over the user's code that the library
// calls. So for the length of a `step` those functions have breakpoints, which the ranks of one GDB share.
#pragma once

#include "mi/gdb.hpp"

#include <map>

namespace rankdbg::agent {

class CallbackBreakpoints {
public:
    explicit CallbackBreakpoints(mi::Gdb& gdb) : gdb_(gdb) {}

    // They are in force for the next move.
    void acquire(const std::vector<std::string>& locations);
    void release(const std::vector<std::string>& locations);

private:
    struct Entry {
        Task<Result<mi::Breakpoint>> inserted;
        int users = 0;
    };

    Task<> remove(Task<Result<mi::Breakpoint>> inserted);

    mi::Gdb& gdb_;
    std::map<std::string, Entry> entries_;
};

} // namespace rankdbg::agent
