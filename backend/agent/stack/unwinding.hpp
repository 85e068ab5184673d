// MPI_Init loads dozens of plugins, and reading their symbols was half of an attach. So they are read when a
// stack first passes through them: GDB cannot unwind through a library that it has not read.
#pragma once

#include "agent/stack/stack.hpp"
#include "mi/gdb.hpp"

namespace rankdbg::agent {

// Reads the symbols of the first libraries, in the order of their loading. Without a count, of all.
Task<> readLibraries(mi::Gdb& gdb, Libraries& libraries, mi::ThreadId thread, std::optional<int> count = {});
// A thread's frames, innermost first, up to Stack::limit.
Task<Result<std::vector<mi::CodePoint>>> unwind(mi::Gdb& gdb, Libraries& libraries, mi::ThreadId thread);

} // namespace rankdbg::agent
