// Why something has no value. It is thrown inside `symbols` and `values`, which recurse deeply, and
// `attempt` turns it into a Result where they end.
#pragma once

#include "base/result.hpp"

#include <stdexcept>

namespace rankdbg::symbols {

enum class Trouble {
    NoSymbol,     // no such name here
    Invalid,      // the expression is wrong whatever the program's state
    Unavailable,  // the program's state or its debug information does not give the value
    OptimisedOut, // the compiler kept no copy at this instruction
    Abandoned,    // the rank has moved on, so that nothing more can be read
};

class Problem : public std::runtime_error {
public:
    Problem(Trouble kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}
    [[nodiscard]] Trouble kind() const { return kind_; }

private:
    Trouble kind_;
};

[[noreturn]] inline void invalid(const std::string& message) {
    throw Problem(Trouble::Invalid, message);
}

[[noreturn]] inline void unavailable(const std::string& message) {
    throw Problem(Trouble::Unavailable, message);
}

[[noreturn]] inline void optimisedOut() {
    throw Problem(Trouble::OptimisedOut, "value has been optimized out");
}

[[noreturn]] inline void damaged(const std::string& what) {
    unavailable("The debug information is damaged: " + what + ". Build the program again.");
}

template <class Work>
auto attempt(Work work) -> Result<decltype(work())> {
    try {
        if constexpr (std::is_void_v<decltype(work())>) {
            work();
            return {};
        } else {
            return work();
        }
    } catch (const Problem& problem) {
        return fail(problem.what());
    }
}

} // namespace rankdbg::symbols
