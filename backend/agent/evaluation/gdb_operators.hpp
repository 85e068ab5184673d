// Rewrites a C or C++ expression so that GDB needs none of the standard library's code to evaluate it. That
// code is often not in the program, would have to run, checks no index, and inserts a map's missing key. The
// stand-ins are in mi/python/operators.py, and learn their operands' types when they run.
#pragma once

#include "syntax/expression.hpp"

#include <set>

namespace rankdbg::agent {

struct Rewriting {
    bool standIns = true;                                // false for a GDB without Python
    std::set<const syntax::Expression*> functionObjects; // the callees that have an operator()
};

// Whether the call is of a function of <cmath>, or of a method that the standard containers have.
bool hasStandIn(const syntax::Expression& call);
std::string rewriteOperators(const syntax::Expression& tree, std::string_view source, const Rewriting& how);

} // namespace rankdbg::agent
