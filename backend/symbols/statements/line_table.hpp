// The rows of the line table that belong to one procedure.
#pragma once

#include "symbols/binary.hpp"

namespace rankdbg::symbols {

struct LineRow {
    Address from = 0;
    Address to = 0;
    std::string path;
    int line = 0;
    int column = 0;
};

// In the order of their addresses, without the empty ones and those that have no line.
std::vector<LineRow> lineRowsOf(const Die& procedure);
// As a row has it, without `.` and `..`.
std::string tidyPath(const std::string& path);

} // namespace rankdbg::symbols
