// Where to look for a source file that is no longer where it was built.
#pragma once

#include <ctime>
#include <optional>
#include <string>
#include <vector>

namespace rankdbg::session {

// No folder ends in a slash.
struct SourceRules {
    std::vector<std::pair<std::string, std::string>> substitutions;
    std::vector<std::pair<std::string, std::string>> fallbacks; // for files that are missing
    std::vector<std::string> folders;
    std::string copies; // the folder with the files of the ranks' container, once there is one

    [[nodiscard]] bool any() const {
        return !folders.empty() || !substitutions.empty() || !fallbacks.empty() || !copies.empty();
    }
    [[nodiscard]] std::string describe() const;
    // The path itself, if no rule leads to a file.
    [[nodiscard]] std::string find(const std::string& path) const;
};

// Nothing unless it is a regular file.
std::optional<std::timespec> writtenAt(const std::string& path);
// With no slash at its end, so "/" becomes "".
std::string tidyPath(const std::string& path);

} // namespace rankdbg::session
