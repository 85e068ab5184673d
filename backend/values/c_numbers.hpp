// The one kind of C and C++ value that is read without GDB, since it is asked for most and has one spelling.
#pragma once

#include "syntax/expression.hpp"
#include "values/objects.hpp"

namespace rankdbg::values {

// A copy of the integer, real or bool that a variable, its members and built-in subscripts lead to, as in
// `grid->rows[i].n`. Nothing for any other expression, or if it cannot be read.
std::optional<Value> plainNumber(Objects& objects, const syntax::Expression& node);
// Not a character or an enumerator, which have spellings of their own.
bool isPlainNumber(const symbols::Type& type);
std::string plainNumberText(const Element& type, const char* bytes);

} // namespace rankdbg::values
