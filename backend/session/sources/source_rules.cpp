#include "session/sources/source_rules.hpp"

#include "base/text.hpp"

#include <filesystem>
#include <fmt/core.h>
#include <sys/stat.h>

namespace rankdbg::session {

std::optional<std::timespec> writtenAt(const std::string& path) {
    struct stat status {};
    return ::stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) ? std::optional(status.st_mtim)
                                                                         : std::nullopt;
}

std::string tidyPath(const std::string& path) {
    auto text = std::filesystem::path(path).lexically_normal().string();
    return text.erase(text.find_last_not_of('/') + 1);
}

std::string SourceRules::describe() const {
    std::vector<std::string> lines;
    lines.reserve(substitutions.size() + 1);
    for (const auto& [from, to] : substitutions) {
        lines.push_back(fmt::format("Sources built in {}/ are looked for in {}/", from, to));
    }
    for (const auto& [from, to] : fallbacks) {
        lines.push_back(fmt::format("Sources that are missing from {} are looked for in {}", from, to));
    }
    if (!folders.empty()) {
        lines.push_back("Source directories searched: " + join(folders, ":"));
    }
    return lines.empty() ? "Sources are looked for only where they were built." : join(lines, "\n");
}

std::string SourceRules::find(const std::string& path) const {
    if (!any()) {
        return path;
    }
    const auto built = tidyPath(path);
    for (const auto& [from, to] : substitutions) {
        if (built.starts_with(from + '/') && writtenAt(to + built.substr(from.size()))) {
            return to + built.substr(from.size());
        }
    }
    if (!copies.empty() && writtenAt(copies + built)) {
        return copies + built;
    }
    if (writtenAt(path)) {
        return path;
    }
    for (const auto& [from, to] : fallbacks) {
        if ((built + '/').starts_with(from + '/') && writtenAt(to + built.substr(from.size()))) {
            return to + built.substr(from.size());
        }
    }
    // The longest end of the path first, so that a/util.c is not taken for b/util.c.
    const auto rooted = built.starts_with('/') ? built : '/' + built;
    for (std::size_t at = 0; at != std::string::npos; at = rooted.find('/', at + 1)) {
        for (const auto& folder : folders) {
            if (auto moved = folder + rooted.substr(at); writtenAt(moved)) {
                return moved;
            }
        }
    }
    return path;
}

} // namespace rankdbg::session
