// The files beside the contact file, through which the session and the job's processes leave each other word.
#pragma once

#include "base/result.hpp"

#include <optional>
#include <string>
#include <vector>

namespace rankdbg::session {

class JobNotes {
public:
    explicit JobNotes(std::string contactFile = {}) : contactFile_(std::move(contactFile)) {}

    // Those that go with the job.
    [[nodiscard]] std::vector<std::string> files() const;
    // `variables` are the names that the ranks need.
    [[nodiscard]] Result<> beginRun(const std::vector<std::string>& variables) const;
    // MPI programs that start from now on run free.
    [[nodiscard]] Result<> markDetached() const;

    // Who kept the preload library from a program, and the cure.
    [[nodiscard]] std::optional<std::string> whereLost() const;
    // A sentence on how far the library is known to have come.
    [[nodiscard]] std::string howFar() const;

private:
    std::string contactFile_;
};

} // namespace rankdbg::session
