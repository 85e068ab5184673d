// Reads a Fortran source file, for the facts that no compiler puts into the debug information.
#pragma once

#include "symbols/binary.hpp"
#include "syntax/statements.hpp"

namespace rankdbg::symbols {

// None if the file cannot be read, or is newer than the binary. The unit that it was compiled in, if any,
// tells its form. The result is good until the next call.
const std::vector<syntax::Statement>& statementsOfFile(const Binary& binary, const Die& unit,
                                                       const std::string& path);

} // namespace rankdbg::symbols
