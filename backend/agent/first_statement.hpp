// GDB enters a Fortran procedure on its `subroutine` line. The bounds of its explicit-shape and assumed-shape
// arrays are not set up there, and GDB would show whatever the stack held.
#pragma once

#include "mi/gdb.hpp"

namespace rankdbg::agent {

// The line of the procedure's first statement, if the point lies before that.
Task<std::optional<int>> firstStatementAfter(mi::Gdb& gdb, mi::ThreadId thread, mi::CodePoint point,
                                             bool onlyFromHeading = false);

} // namespace rankdbg::agent
