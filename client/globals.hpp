// The program's global variables, sorted under headings as a front end shows them.
#pragma once

#include "api/source_index.hpp"

#include <vector>

namespace rankdbg::client {

struct GlobalScope {
    std::string name; // of a module, COMMON block, namespace or class, or else of a file
    bool isModule = false;
    std::vector<SourceSymbol> variables; // by name
};

// Takes the reply to `globals`. Modules come first, and each kind is in the order of its names.
std::vector<GlobalScope> scopesOf(const std::vector<SourceSymbol>& globals);

} // namespace rankdbg::client
