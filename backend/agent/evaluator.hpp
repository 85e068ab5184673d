// Evaluates users' expressions on one rank.
#pragma once

#include "agent/scope.hpp"

namespace rankdbg::agent {

class Evaluator {
public:
    Evaluator(mi::Gdb& gdb, SharedTypes& types, RankFacts facts) : workspace_{gdb, types, std::move(facts)} {}

    // The value, or its error.
    Task<Answer> value(std::string expression, Evaluation how);
    Task<Result<bool>> truth(std::string expression, Evaluation how);
    // Whether the expression makes sense at a place that the rank has not reached.
    Task<Result<>> check(std::string expression, mi::ThreadId thread, mi::CodePoint at);
    [[nodiscard]] bool isConstantHere(std::string_view expression) const;

    [[nodiscard]] std::unique_ptr<Scope> scope(const Evaluation& how);
    // With $rank, $size and $host replaced, as a scope needs it.
    [[nodiscard]] std::string withFacts(std::string_view expression, const Evaluation& how) const {
        return substituteFacts(expression, workspace_.facts, how.fortran);
    }

private:
    Workspace workspace_;
};

} // namespace rankdbg::agent
