// The commands whose arguments are plain words: files, folders, signals and what `step` skips.

#include "base/text.hpp"
#include "syntax/commands/command_arguments.hpp"
#include "syntax/commands/gdb_arguments.hpp"

#include <array>
#include <fmt/core.h>

namespace rankdbg::arguments {
namespace {

using command::Skip;
using command::SkipAction;
using Words = std::vector<std::string>;

Result<Command> skipByOptions(const Words& given) {
    using Field = std::optional<std::string> Skip::*;
    static const std::map<std::string, Field> fields = {
        {"-fu", &Skip::function},     {"-function", &Skip::function}, {"-rfu", &Skip::functionPattern},
        {"-fi", &Skip::file},         {"-file", &Skip::file},         {"-rfunction", &Skip::functionPattern},
        {"-gfi", &Skip::filePattern}, {"-gfile", &Skip::filePattern}};
    Skip command;
    for (std::size_t i = 0; i < given.size(); i += 2) {
        if (!fields.contains(given[i]) || i + 1 == given.size()) {
            return usage();
        }
        command.*fields.at(given[i]) = given[i + 1];
    }
    return command;
}

// GDB takes these cut short too.
std::optional<std::string> signalAction(std::string_view word) {
    constexpr std::array<std::pair<std::string_view, std::size_t>, 8> actions = {{{"stop", 1},
                                                                                  {"ignore", 1},
                                                                                  {"print", 2},
                                                                                  {"pass", 2},
                                                                                  {"nostop", 3},
                                                                                  {"noignore", 3},
                                                                                  {"noprint", 4},
                                                                                  {"nopass", 4}}};
    for (const auto& [action, shortest] : actions) {
        if (word.size() >= shortest && action.starts_with(word)) {
            return std::string(action);
        }
    }
    return std::nullopt;
}

} // namespace

Result<Words> words(std::string_view text) {
    Words found;
    bool inWord = false;
    char quote = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (quote == 0 && (c == ' ' || c == '\t')) {
            inWord = false;
            continue;
        }
        if (!std::exchange(inWord, true)) {
            found.emplace_back();
        }
        if (c == '\\' && text.substr(at + 1).find_first_of(" \"'") == 0) {
            found.back() += text[++at];
        } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
            quote = quote == 0 ? c : '\0';
        } else {
            found.back() += c;
        }
    }
    return quote == 0 ? Result<Words>(found) : fail(fmt::format("A {} is not closed.", quote));
}

Result<Command> saveBreakpoints(std::string_view text) {
    return words(text).and_then([&](const Words& given) -> Result<Command> {
        if (given.empty() || given.front().empty()) {
            return usage();
        }
        return command::SaveBreakpoints{given.size() == 1 ? given.front() : std::string(text)};
    });
}

Result<Command> skip(std::string_view text) {
    const auto [word, rest] = splitWord(text);
    if (word == "delete" || word == "enable" || word == "disable") {
        const auto action = word == "delete"   ? SkipAction::Delete
                            : word == "enable" ? SkipAction::Enable
                                               : SkipAction::Disable;
        return remove(rest).map([&](const Command& numbered) -> Command {
            Skip command{action};
            for (const auto number : std::get<command::Delete>(numbered).breakpoints) {
                command.numbers.push_back(number.value);
            }
            return command;
        });
    }
    if (word.starts_with('-')) {
        return words(text).and_then(skipByOptions);
    }
    if (word == "file") {
        return words(rest).map([](const Words& name) -> Command { return Skip{.file = join(name, " ")}; });
    }
    return Skip{.function = std::string(word == "function" ? rest : text)};
}

Result<Command> handle(std::string_view text) {
    command::Handle command;
    for (const auto& word : words(text).value_or(Words())) {
        const auto action = signalAction(word);
        (action ? command.actions : command.names).push_back(action.value_or(word));
    }
    if (command.names.empty()) {
        return usage();
    }
    return command;
}

Result<Command> directory(std::string_view text) {
    return words(text).and_then([&](const Words& given) -> Result<Command> {
        command::Directory command;
        for (const auto& word : given) {
            for (const auto folder : split(word, ':')) {
                if (!folder.empty()) {
                    command.folders.emplace_back(folder);
                }
            }
        }
        // No folders means "forget them all", which a slip must not be read as.
        return command.folders.empty() && !text.empty() ? Result<Command>(usage()) : Command(command);
    });
}

Result<Command> setSubstitution(std::string_view text) {
    return words(text).and_then([](const Words& given) -> Result<Command> {
        if (given.size() != 2) {
            return usage();
        }
        return command::SubstitutePath{given.front(), given.back()};
    });
}

Result<Command> unsetSubstitution(std::string_view text) {
    return words(text).and_then([](const Words& given) -> Result<Command> {
        if (given.size() > 1) {
            return usage();
        }
        return command::SubstitutePath{given.empty() ? std::nullopt : std::optional(given.front())};
    });
}

} // namespace rankdbg::arguments
