// The lines that one address of code stands for.
#pragma once

#include "symbols/program.hpp"

namespace rankdbg::symbols {

struct CallLine {
    std::string path;
    int line = 0;
    std::string inlined; // the name of the function that the line is in, if that was inlined
};

// The address's own line, and then those of the calls that it was inlined through. None without debug
// information.
std::vector<CallLine> callLinesAt(Program& program, Address pc);
// False without debug information.
bool isUnoptimisedAt(Program& program, Address pc);

} // namespace rankdbg::symbols
