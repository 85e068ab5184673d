#include "gui/launch/launch.hpp"

#include "base/remote_command.hpp"
#include "base/text.hpp"

#include <fmt/core.h>

namespace rankdbg::gui {
namespace {

// Appends the text between the quote at `at` and its partner, and leaves `at` on the partner.
bool readQuoted(std::string_view line, std::size_t& at, std::string& word) {
    const char quote = line[at];
    for (++at; at < line.size() && line[at] != quote; ++at) {
        if (quote == '"' && line[at] == '\\' && at + 1 < line.size() &&
            std::string_view("\"\\$`").find(line[at + 1]) != std::string_view::npos) {
            ++at;
        }
        word += line[at];
    }
    return at < line.size();
}

Words joined(Words first, const Words& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Remote remoteOf(const Launch& launch) {
    return {launch.host, launch.folder, launch.remoteRankdbg, launch.remoteGrace};
}

} // namespace

Words commandFor(const Launch& launch, const std::string& rankdbg, Words lead) {
    const auto words = joined(std::move(lead), launch.arguments);
    return launch.host.empty()
               ? joined({rankdbg}, words)
               : rankdbgThroughSsh(remoteOf(launch), words, {"BatchMode=yes", "ServerAliveInterval=5"});
}

Words sessionCommandFor(const Launch& launch, const std::string& rankdbg) {
    const auto words = joined({"serve"}, launch.arguments);
    return joined({rankdbg}, launch.host.empty() ? words : linkArguments(remoteOf(launch), true, words));
}

std::string commandLine(const Launch& launch) {
    return shellJoin(launch.host.empty()
                         ? joined({"rankdbg"}, launch.arguments)
                         : rankdbgThroughSsh(remoteOf(launch), joined({"serve"}, launch.arguments)));
}

Result<Words> splitShellWords(std::string_view line) {
    Words words;
    bool inWord = false;
    for (std::size_t at = 0; at < line.size(); ++at) {
        const char c = line[at];
        if (c == ' ' || c == '\t' || c == '\n') {
            inWord = false;
            continue;
        }
        if (std::string_view("|&;<>").find(c) != std::string_view::npos) {
            return fail(fmt::format(
                "No shell reads this line, so {} has no effect. Put it in quotes, or use a wrapper script.",
                c));
        }
        if (!std::exchange(inWord, true)) {
            words.emplace_back();
        }
        if (c != '\'' && c != '"') {
            words.back() += c == '\\' && at + 1 < line.size() ? line[++at] : c;
        } else if (!readQuoted(line, at, words.back())) {
            return fail(fmt::format("The quote {} is not closed.", c));
        }
    }
    return words;
}

} // namespace rankdbg::gui
