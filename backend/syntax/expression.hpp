// The tree of an expression, in Fortran, C or C++. It knows nothing of what its names mean.
#pragma once

#include "base/result.hpp"

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace rankdbg::syntax {

enum class Language { Fortran, C }; // C stands for C++ too

enum class Node {
    Integer,     // text: the digits, after 0x, 0o or 0b if they are not decimal in Fortran
    Real,        // text: as written, without the kind
    String,      // text: the characters in Fortran; as written, with the quotes, in C
    Logical,     // text: "true" or "false"
    Complex,     // (real part, imaginary part)
    Name,        // text: lower case in Fortran; qualifier: its module, if one is written
    Dollar,      // text: what follows the $, so "rank", "1", "$2" or nothing
    Borrowed,    // @RANK(EXPR): (rank, expression)
    Unary,       // text: the operator; (operand)
    Postfix,     // text: "++" or "--"; (operand)
    Binary,      // text: the operator, in Fortran always as a sign where it has one; (left, right)
    Assign,      // text: "=", "+=" and so on; (target, value)
    Conditional, // (test, if true, if false)
    Cast,        // in C, text: the type; (operand). In Fortran: (TypeName, operand)
    TypeName,    // text: a type, as in sizeof(int). In Fortran, qualifier: a pointer's stars; ([kind])
    Parentheses, // (operand)
    Apply,       // a call, or Fortran's subscripts and substrings: (what, arguments...)
    Index,       // C's a[i]: (array, subscript)
    Member,      // text: the name; qualifier: "%", "." or "->"; (owner)
    Range,       // (first, last, step), each of which may be Omitted
    Omitted,
    Keyword,   // text: the argument's name; (value)
    List,      // [1, 2] or {1, 2}: (items...); text "typed" if the first operand is the items' type
    ImpliedDo, // text: the variable; (Range, items...)
};

struct Expression {
    Node node = Node::Omitted;
    std::string text;
    std::string qualifier; // for a Fortran literal, its kind: the `dp` of 1.0_dp
    std::vector<Expression> operands;
    std::size_t begin = 0; // where it stands in the parsed text
    std::size_t end = 0;
    int height = 1;

    [[nodiscard]] std::string_view in(std::string_view source) const {
        return source.substr(begin, end - begin);
    }
};

// Whatever walks a tree by recursion needs a bound. Only a row of Fortran's operators, such as a long sum,
// may be higher than the first.
constexpr int deepestNesting = 500;
constexpr int highestTree = 8192;

// What only the program can tell of a name. Where nobody tells, it is neither.
struct FortranNames {
    // Among subscripts `m::n` is a section with a stride, unless m is a module.
    std::function<bool(const std::string&)> isModule;
    // `(t) - 1` is a difference, unless t is a type.
    std::function<bool(const std::string&)> isType;
};

Result<Expression> parseFortran(std::string_view text, const FortranNames& names = {});
// Without the program's types it tells casts and templates by their look. GDB reads more than this does.
Result<Expression> parseC(std::string_view text);

} // namespace rankdbg::syntax
