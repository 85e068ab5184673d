// Writes one value as its language does, reading no more of it than is shown. What is left out is `...`.
#pragma once

#include "agent/fortran_scope.hpp"

namespace rankdbg::agent {

class ValuePrinter {
public:
    static constexpr int usualBudget = 200; // as GDB's `print elements`

    // The budget counts elements and components over the whole value.
    explicit ValuePrinter(Scope& scope, int budget = usualBudget)
        : scope_(scope), fortran_(dynamic_cast<FortranScope*>(&scope)), budget_(budget) {}

    Task<Result<std::string>> print(Item item);
    // With `cut` and `expandable`, or the error.
    Task<Answer> answer(Result<Item> item);

private:
    Task<Result<std::string>> printC(std::string text);
    Task<Result<std::string>> printMembers(std::string text);
    Task<Result<std::string>> printDerived(Item item);
    Task<Result<std::string>> printArray(Item array);
    Task<std::string> printPart(Result<Item> part);

    Scope& scope_;
    FortranScope* fortran_; // null in another language
    int budget_;
};

// For a value that GDB printed by itself.
Answer valueAnswer(std::string value);
// Whether the compiler made this variable or component, as for a string's length.
bool isArtificial(std::string_view fortranName);

} // namespace rankdbg::agent
