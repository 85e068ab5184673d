// What one compile unit defines, and the files that it was made from, as its debug information tells.
#pragma once

#include "api/source_index.hpp"
#include "symbols/die.hpp"

#include <functional>
#include <set>

namespace rankdbg::index {

// The name and location of each variable of a COMMON block that a binary's units have given so far. A
// thousand procedures may declare one block.
using CommonMembers = std::set<std::pair<std::string, std::vector<unsigned char>>>;

// The paths are those of the build. Headers of the system and names that the compiler made are left out, and
// so are Fortran's types: gfortran files them under the last line of whatever uses them.
// The owner of a local is its function, which comes before it.
void readSymbols(const symbols::Die& unit, bool withLocals, CommonMembers& known,
                 const std::function<void(SourceSymbol)>& take);
std::vector<std::string> filesOf(const symbols::Die& unit);

} // namespace rankdbg::index
