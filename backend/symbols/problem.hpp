// Why something has no value. It is thrown inside `symbols` and `values`, which recurse deeply, and
// `attempt` turns it into a Result where they end. The kind Running says that the rank has moved on, so that
// nothing more can be read.
#pragma once

#include "base/result.hpp"

#include <stdexcept>

namespace rankdbg::symbols {

class Problem : public std::runtime_error {
public:
    Problem(ErrorKind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}
    [[nodiscard]] ErrorKind kind() const { return kind_; }

private:
    ErrorKind kind_;
};

// Keeps the kind of an error from elsewhere.
[[noreturn]] inline void raise(const Error& error) {
    throw Problem(error.kind == ErrorKind::Failed ? ErrorKind::Unavailable : error.kind, error.message);
}

[[noreturn]] inline void invalid(const std::string& message) {
    throw Problem(ErrorKind::Invalid, message);
}

[[noreturn]] inline void unavailable(const std::string& message) {
    throw Problem(ErrorKind::Unavailable, message);
}

[[noreturn]] inline void optimisedOut() {
    throw Problem(ErrorKind::OptimisedOut, "value has been optimized out");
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
        return fail(problem.kind(), problem.what());
    }
}

} // namespace rankdbg::symbols
