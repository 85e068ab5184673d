// What can be told of an expression without the program.
#pragma once

#include "syntax/expression.hpp"

#include <optional>

namespace rankdbg::syntax {

bool anyNode(const Expression& expression, const std::function<bool(const Expression&)>& holds);
// By `=`, `+=`, `++` and their like. A call may change the program as well.
bool assigns(const Expression& expression);
// The same for a text, even one of C++ that only GDB can parse.
bool assignsIn(std::string_view text, Language language);
// Whether it assigns in whichever language it is read.
bool alwaysAssigns(std::string_view text);
constexpr const char* assignmentRefused =
    "Looking must change nothing, so this expression cannot assign or use ++ or --. Write == to compare, or "
    "use `set var` to assign.";
// Whether it is made of literals, $rank, $size and $host alone, so that it never changes on a rank.
bool isConstant(std::string_view text);

// What a condition in either language compares: "a(i) > 0 .and. n == m" gives a(i), n and m. It leaves out
// literals, and whatever would change the program if it were evaluated again.
std::vector<std::string> operandsOf(std::string_view condition);

// One @RANK(EXPR) that is not inside another.
struct Borrowing {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::string rank;
    std::string expression;
};
// In either language.
std::vector<Borrowing> borrowingsIn(std::string_view text);

} // namespace rankdbg::syntax
