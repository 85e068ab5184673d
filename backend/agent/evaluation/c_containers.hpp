// Finds the elements of an array of C or C++, or of a standard container that has them side by side.
#pragma once

#include "mi/gdb.hpp"

namespace rankdbg::agent {

// They are `base[0]` and so on. `base` starts with the text that was asked about.
struct CElements {
    std::string base;
    std::optional<std::int64_t> count;
};

// A built-in array or a std::array. Nothing for any other value.
Task<std::optional<CElements>> elementsOfArray(mi::Gdb& gdb, mi::Context context, std::string text);
// A vector, a valarray or a span. Nothing for any other value.
Task<std::optional<CElements>> elementsOfContainer(mi::Gdb& gdb, mi::Context context, std::string text);
// The integer that the text gives without running the program.
Task<std::optional<std::int64_t>> countInGdb(mi::Gdb& gdb, mi::Context context, std::string text);

} // namespace rankdbg::agent
