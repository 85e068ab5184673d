// The user's C++ functions that the standard library is likely to call: lambdas, function objects, comparison
// operators and functions that return bool.
#pragma once

#include "symbols/binary.hpp"

namespace rankdbg::symbols {

struct SourceLine {
    std::string path;
    int line = 0;
    auto operator<=>(const SourceLine&) const = default;
};

// The first lines of those in the unit that holds `pc`, the nearest to `near` first. None in another
// language.
std::vector<SourceLine> callbacksAround(Binary& binary, Address pc, const SourceLine& near);

} // namespace rankdbg::symbols
