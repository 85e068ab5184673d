// Writes random Fortran programs, each over four files, that put the values of expressions into `expected`.
// A batch of them is linked into one executable. They all use the same names for different things.
#pragma once

#include <string>
#include <vector>

namespace rankdbg::test {

struct Batch {
    // Names and texts, in the order in which they must be compiled.
    std::vector<std::pair<std::string, std::string>> files;
    // For each program. It calls `checkpoint`, and then writes a line for each.
    std::vector<std::vector<std::string>> expressions;
};

Batch generateBatch(unsigned firstSeed, int programs, int expressionsEach);

} // namespace rankdbg::test
