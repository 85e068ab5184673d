// Evaluates users' expressions on one rank.
//
// GDB 13's Fortran parser takes variables named `rank`, `size` and the like for intrinsics. Each is looked
// up apart, in C's syntax, and stands in the expression as a pointer held by a convenience variable.
#pragma once

#include "agent/expression.hpp"
#include "mi/gdb.hpp"

namespace rankdbg::agent {

struct Evaluation {
    mi::Context context;
    bool fortran = false;
    bool calls = false; // may it call the program's functions?
    std::optional<char> format;
};

class Evaluator {
public:
    Evaluator(mi::Gdb& gdb, RankFacts facts) : gdb_(gdb), facts_(std::move(facts)) {}

    Task<Result<std::string>> value(std::string expression, Evaluation how);
    Task<Result<bool>> truth(std::string expression, Evaluation how);
    // Whether the expression makes sense at a place that the rank has not reached.
    Task<Result<>> check(std::string expression, mi::ThreadId thread, const mi::CodePoint& at);
    [[nodiscard]] bool isConstantHere(std::string_view expression) const;

private:
    Task<Result<std::string>> attempt(std::string expression, Evaluation how, bool preferIntrinsics);
    Task<Result<std::string>> standInForComponent(std::string owner, std::string name, mi::Context context);
    Task<Result<std::string>> standIn(std::string cExpression, mi::Context context);
    std::string scratchVariable();

    mi::Gdb& gdb_;
    RankFacts facts_;
    unsigned scratch_ = 0;
};

} // namespace rankdbg::agent
