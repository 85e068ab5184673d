// The facts about jumps that the line table lacks. They are read from the bytes of x86-64 code.
#pragma once

#include "symbols/statements/line_table.hpp"

namespace rankdbg::symbols {

// Inside an OpenMP loop, gfortran puts an inner loop's exit before its body, and files both in one row. This
// gives the body's address if the row is such a one.
std::optional<Address> bodyAfterLoopExit(Binary& binary, const LineRow& row);

// Where the row begins that follows the first `count` rows that end in a conditional jump.
std::optional<Address> afterTests(Binary& binary, const std::vector<LineRow>& rows, int count);

// Whether code from `at` up to `end` may jump back into (`after`, `at`]. On another processor it always may.
bool mayJumpBack(Binary& binary, Address after, Address at, Address end);

} // namespace rankdbg::symbols
