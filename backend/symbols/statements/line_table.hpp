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
// A file's name as a unit's line table has it, made whole.
std::string wholePath(const Die& unit, std::string_view name);

} // namespace rankdbg::symbols
