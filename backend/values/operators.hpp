// Fortran's intrinsic operators, on scalars and whole arrays.
#pragma once

#include "values/elemental.hpp"

namespace rankdbg::values {

// `sign` is as the parser gives it: "+", "**", "//", "<=", ".and." and so on.
Value applyUnary(const std::string& sign, const Value& operand);
Value applyBinary(const std::string& sign, const Value& left, const Value& right);

// One of + - * / on two numbers of this type, rounded as the compiler's code rounds it.
Kernel arithmetic(char sign, const Element& type);
// Both in the type in which they are compared.
std::pair<Value, Value> comparable(const Value& left, const Value& right, std::string_view what);
// A logical, or as in GDB a number, which holds unless it is zero.
Value asLogical(const Value& value, std::string_view what);
// Whether every element holds.
bool holds(const Value& value);

} // namespace rankdbg::values
