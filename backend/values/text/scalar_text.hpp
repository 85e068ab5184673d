// Numbers, logicals and strings as text, spelled as GDB spells them in Fortran.
#pragma once

#include "values/element.hpp"

namespace rankdbg::values {

// `format` is one of print's letters: x d u o t a c f s z.
std::string numberText(const Element& type, const char* bytes, std::optional<char> format);

struct Quoted {
    std::string text;
    bool cut = false;
};
// Such as 'abc', ' ' <repeats 97 times>. It stops after the run that holds character number `most`.
Quoted quoted(std::string_view bytes, int kind, std::size_t most);

// More equal neighbours than this are written once, with their count.
constexpr std::size_t longestRunSpelled = 10;

} // namespace rankdbg::values
