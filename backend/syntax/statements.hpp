// A Fortran file as its statements: continued lines joined, comments and labels gone.
#pragma once

#include <string>
#include <vector>

namespace rankdbg::syntax {

struct Statement {
    std::string text; // a line of the preprocessor starts with its #
    int line = 0;     // the first
};

std::vector<Statement> statementsOf(std::string_view source, bool fixedForm);

} // namespace rankdbg::syntax
