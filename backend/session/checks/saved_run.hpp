// The session's part in --save-run and --against: it examines the folder, and tells the ranks what to do
// there.
#pragma once

#include "session/options.hpp"

#include <map>

namespace rankdbg::session {

// An error unless the folder can serve. It changes nothing.
Result<> examineSavedRun(const Options& options);

struct SavedRunUse {
    std::map<std::string, std::string> environment;
    std::vector<std::string> notices;
};
// For each start of the program. `command` is its launch line.
Result<SavedRunUse> beginSavedRun(const Options& options, const std::vector<std::string>& command);

} // namespace rankdbg::session
