// C and C++ expressions, which GDB evaluates. The caller has already replaced $rank and its like.
#pragma once

#include "api/answers.hpp"
#include "mi/gdb.hpp"

namespace rankdbg::agent {

constexpr const char* refusedCall =
    "A watch or a hover cannot call a function of the program. Name the data itself, or use `print`.";

struct GdbEvaluation {
    std::optional<char> format; // one of print's letters
    bool calls = false;         // may it run the program's functions?
    std::string keepAs;         // a convenience variable that gets a copy of the value, if that is small
    bool hiddenEffects = false; // a macro in it assigns or calls
};

// The value with `cut` and `expandable`, or the error. A side effect happens once.
Task<Result<ValueText>> evaluateInGdb(mi::Gdb& gdb, mi::Context context, std::string expression,
                                      GdbEvaluation how);
// A text for the same object that GDB can take apart by itself, and that is good for a while. It differs from
// the expression if that has a container's operators. The program does not run.
Task<Result<std::string>> locateInGdb(mi::Gdb& gdb, mi::Context context, std::string expression);
Task<Result<bool>> truthInGdb(mi::Gdb& gdb, mi::Context context, std::string expression, GdbEvaluation how);
// Whether the expression makes sense at an address that the thread has not reached.
Task<Result<>> checkInGdb(mi::Gdb& gdb, mi::ThreadId thread, mi::Address address, std::string expression);

} // namespace rankdbg::agent
