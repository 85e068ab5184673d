// The values that an expression spells out: numbers, strings and array constructors.
#pragma once

#include "syntax/expression.hpp"
#include "values/value.hpp"

namespace rankdbg::values {

// An Integer, Real, String or Logical node. `kind` is the value of its suffix, if it has one.
Value literal(const syntax::Expression& node, std::optional<Int> kind, const DefaultKinds& defaults);
Value complexLiteral(const Value& real, const Value& imaginary, const DefaultKinds& defaults);
// The items, arrays among them, one after another. Without a type they get the one that holds them all.
Value constructed(const std::vector<Value>& items, std::optional<Element> type);
// The kinds of iso_fortran_env and iso_c_binding, which the debug information rarely has.
std::optional<Value> intrinsicConstant(const std::string& name);

} // namespace rankdbg::values
