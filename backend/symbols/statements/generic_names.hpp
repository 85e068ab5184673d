// The specific procedures behind a Fortran generic name. The debug information has no generic names, so they
// come from the source files that it lists. Each file is read once.
#pragma once

#include "symbols/binary.hpp"

#include <set>

namespace rankdbg::symbols {

// `name` is "swap" or "module::swap", in lower case. A specific has its module in front, if that is known.
std::set<std::string> specificsIn(const Binary& binary, const Die& unit, std::string_view name);
std::set<std::string> specificsIn(Binary& binary, std::string_view name);

} // namespace rankdbg::symbols
