// Types as an expression writes them, and GDB's casts.
#pragma once

#include "values/evaluation.hpp"

namespace rankdbg::values {

// Whether it is a type that needs no declaration: `real`, GDB's `real_8`, C's `int`.
bool isBuiltInType(const std::string& words);
// `selector` is the 8 of real(8), of real(kind=8), or with the keyword * of real*8.
std::optional<Element> builtInType(const std::string& words, const std::optional<Argument>& selector,
                                   const DefaultKinds& defaults);
// A value that has the type of a TypeName, and no place. Nothing for `void`.
std::optional<Value> writtenType(Evaluation& evaluation, const syntax::Expression& type);
// Of a Cast. It converts, except that it gives its type to a symbol without debug information, or to the
// result of calling one.
std::optional<Value> castValue(Evaluation& evaluation, const syntax::Expression& cast);

} // namespace rankdbg::values
