// Operations that work element by element, and the conversions between types that they need.
#pragma once

#include "values/value.hpp"

#include <compare>

namespace rankdbg::values {

// Computes one element of the result from one of each operand.
using Kernel = std::function<void(const char* const* operands, char* result)>;

// A scalar is computed at once. An array is computed piece by piece, whenever it is read.
Value elemental(std::vector<Value> operands, const Element& result, Kernel kernel);

// As an assignment converts: a real is cut towards zero, and a string is padded or cut.
Value converted(const Value& value, const Element& to);
// The type in which Fortran combines two numbers.
Element commonType(const Element& left, const Element& right);

// How two elements of one type compare. Complex numbers are equal or unordered.
using Order = std::function<std::partial_ordering(const char* left, const char* right)>;
Order orderOf(const Element& element);

// Fails unless the value is of one of the categories. `what` is the operator or argument that wants it so.
void requireType(const Value& value, std::initializer_list<Category> categories, std::string_view what);

} // namespace rankdbg::values
