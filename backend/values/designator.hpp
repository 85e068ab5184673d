// A name with what follows it: subscripts, substrings, components and the arguments of a call.
#pragma once

#include "values/evaluation.hpp"

namespace rankdbg::values {

// Of an Apply or a Member. Nothing for a call of a subroutine.
std::optional<Value> designated(Evaluation& evaluation, const syntax::Expression& node);
Argument argumentOf(Evaluation& evaluation, const syntax::Expression& argument);
std::vector<Argument> argumentsOf(Evaluation& evaluation, const syntax::Expression& call);
Selector selectorOf(Evaluation& evaluation, const syntax::Expression& subscript);

} // namespace rankdbg::values
