#include "gui/launch/launch.hpp"

#include "base/text.hpp"
#include "client/remote.hpp"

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

} // namespace

Words commandFor(const Launch& launch, const std::string& rankdbg, Words lead) {
    lead.insert(lead.end(), launch.arguments.begin(), launch.arguments.end());
    if (launch.host.empty()) {
        lead.insert(lead.begin(), rankdbg);
        return lead;
    }
    return client::rankdbgThroughSsh({launch.host, launch.folder, launch.remoteRankdbg}, lead);
}

std::string commandLine(const Launch& launch) {
    return shellJoin(commandFor(launch, "rankdbg", launch.host.empty() ? Words() : Words{"serve"}));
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
