// Finds the `return` by which a C or C++ main function has given its status. The function's frame is gone by
// then, and a breakpoint on each `return` could slow a loop, so this reads the source.
#pragma once

#include "api/stops.hpp"
#include "symbols/program.hpp"

namespace rankdbg::agent {

// Gives the stop a place and a note. If several lines could have returned the code, it names them all.
void placeReturnFromMain(symbols::Program& program, Stop& stop);

} // namespace rankdbg::agent
