// While GDB passes over the C++ standard library it would also pass over the user's code that the library
// calls. So for the length of a `step` those functions have breakpoints, which the ranks of one GDB share.
#pragma once

#include "agent/breakpoints/breakpoints.hpp"

#include <map>

namespace rankdbg::agent {

class CallbackBreakpoints {
public:
    CallbackBreakpoints(mi::Gdb& gdb, Breakpoints& others) : gdb_(gdb), others_(others) {}

    // They are in force for the next move.
    void acquire(const std::vector<std::string>& locations);
    void release(const std::vector<std::string>& locations);

private:
    struct Entry {
        Breakpoints::Change change;
        Task<Result<mi::Breakpoint>> inserted;
        int users = 0;
    };

    Task<> remove(Entry entry);

    mi::Gdb& gdb_;
    Breakpoints& others_;
    std::map<std::string, Entry> entries_;
};

} // namespace rankdbg::agent
