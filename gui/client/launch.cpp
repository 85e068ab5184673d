#include "gui/client/launch.hpp"

#include "model/remote.hpp"
#include "model/text.hpp"

#include <algorithm>
#include <array>
#include <fmt/core.h>

namespace rankdbg::gui {
namespace {

// Every other option of rankdbg takes a value.
constexpr auto flags = std::to_array<std::string_view>(
    {"--batch", "-batch", "--check", "--report-env", "--command-reference", "--help", "-h", "--inside",
     "--json", "--listen-all", "--no-record", "--version"});

Words withServe(const std::string& rankdbg, const Words& arguments) {
    Words words = {rankdbg, "serve"};
    words.insert(words.end(), arguments.begin(), arguments.end());
    return words;
}

std::string* remoteSetting(Launch& launch, std::string_view option) {
    if (option == "--remote") {
        return &launch.host;
    }
    if (option == "--remote-dir") {
        return &launch.folder;
    }
    return option == "--remote-rankdbg" ? &launch.remoteRankdbg : nullptr;
}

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

SplitArguments splitArguments(const Words& arguments) {
    SplitArguments split;
    auto word = arguments.begin();
    for (; word != arguments.end() && word->starts_with('-') && *word != "--"; ++word) {
        LeadingOption option{.name = *word, .words = {*word}};
        const auto equals = word->find('=');
        if (word->starts_with("--") && equals != std::string::npos) {
            option.name = word->substr(0, equals);
            option.value = word->substr(equals + 1);
        } else if (word->size() > 2 && isDigit((*word)[2])) { // -n4
            option.name = word->substr(0, 2);
            option.value = word->substr(2);
        } else if (std::ranges::find(flags, *word) == flags.end() && word + 1 != arguments.end()) {
            option.value = *++word;
            option.words.push_back(option.value);
        }
        split.options.push_back(std::move(option));
    }
    split.rest.assign(word, arguments.end());
    return split;
}

Result<Launch> parseLaunch(const Words& arguments) {
    const auto split = splitArguments(arguments);
    Launch launch;
    for (const auto& option : split.options) {
        auto* setting = remoteSetting(launch, option.name);
        if (setting == nullptr) {
            launch.arguments.insert(launch.arguments.end(), option.words.begin(), option.words.end());
        } else if (option.value.empty() || option.value.starts_with('-')) {
            return fail(option.name + " needs a value.");
        } else {
            *setting = option.value;
        }
    }
    if (launch.host.empty() && !(launch.folder.empty() && launch.remoteRankdbg.empty())) {
        return fail("--remote-dir and --remote-rankdbg need --remote HOST.");
    }
    launch.arguments.insert(launch.arguments.end(), split.rest.begin(), split.rest.end());
    return launch;
}

Words serveCommand(const Launch& launch, const std::string& rankdbg) {
    if (launch.host.empty()) {
        return withServe(rankdbg, launch.arguments);
    }
    return serveThroughSsh({launch.host, launch.folder, launch.remoteRankdbg}, launch.arguments);
}

std::string commandLine(const Launch& launch) {
    return shellJoin(serveCommand(launch, "rankdbg"));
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
