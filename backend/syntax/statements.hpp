// A Fortran file as its statements: continued lines joined, comments and labels gone.
#pragma once

#include <string>
#include <vector>

namespace rankdbg::syntax {

struct Statement {
    std::string text; // a line of the preprocessor starts with its #
    int line = 0;     // the first
    int lastLine = 0;
    bool conditional = false; // after `!$`, so that it is compiled only with OpenMP
};

std::vector<Statement> statementsOf(std::string_view source, bool fixedForm);
// By what gfortran has recorded of its options, or else by the file's ending.
bool isFixedForm(std::string_view producer, std::string_view file);

} // namespace rankdbg::syntax
