// The literals, conversions and operators of C and C++, as GDB has them.
#pragma once

#include "filters/number.hpp"

namespace rankdbg::filters {

// Each gives nothing for what it does not know.
std::optional<Number> literalOfC(std::string_view text, bool real);
// A type that the language itself names, such as "unsigned long".
std::optional<values::Element> builtInTypeOfC(std::string_view name);
// Not && or ||. A comparison has the type `truth`.
std::optional<Number> operatorOfC(const std::string& sign, const Number& left, const Number& right,
                                  const values::Element& truth);
// One of <cmath>, by its name as written.
std::optional<Number> functionOfC(std::string_view written, const std::vector<Number>& arguments,
                                  const values::Element& truth);

// An integer is cut to the bits that fit.
Number castInC(const Number& number, const values::Element& to);
// What is narrower than an int becomes one.
Number promoted(const Number& number);

} // namespace rankdbg::filters
