#pragma once

#include <algorithm>
#include <array>

namespace rankdbg::check {

// A string as a template's argument, so that each name has its own cache of the function's address.
template <std::size_t Size>
struct FunctionName {
    constexpr FunctionName(const char (&name)[Size]) { std::copy_n(name, Size, text.begin()); }
    std::array<char, Size> text{};
};

} // namespace rankdbg::check
