#include "model/command_parser.hpp"

#include "model/command_table.hpp"
#include "model/text.hpp"

#include <fmt/core.h>

namespace rankdbg {
namespace {

// A name ends where its argument begins, even without a space: "p/x n" and "c&".
std::pair<std::string_view, std::string_view> splitName(std::string_view text) {
    text = trim(text);
    const auto end = static_cast<std::size_t>(std::ranges::find_if_not(text, isNameChar) - text.begin());
    return end == 0 ? splitWord(text) : std::pair{text.substr(0, end), trim(text.substr(end))};
}

Result<std::string> choose(std::string_view word, const std::vector<std::string>& names,
                           std::string_view lead) {
    std::vector<std::string> matches;
    for (const auto& name : names) {
        if (name == word) {
            return name;
        }
        if (name.starts_with(word) && std::ranges::find(matches, name) == matches.end()) {
            matches.push_back(name);
        }
    }
    // These came later, and must not take a prefix from the commands that had it.
    if (matches.size() > 1) {
        std::erase_if(matches, [](const auto& name) {
            return name == "commands" || name == "repeat" || name == "sleep";
        });
    }
    if (matches.size() == 1 && !word.empty()) {
        return matches.front();
    }
    if (!matches.empty()) {
        return fail(fmt::format("\"{}\" needs more: it could be {}{}.",
                                trim(std::string(lead) + std::string(word)), lead,
                                join(matches, ", " + std::string(lead))));
    }
    return fail(fmt::format("Unknown command \"{}{}\".{} `help` lists the commands.", lead, word,
                            suggest(word, names)));
}

} // namespace

Result<FoundCommand> findCommand(std::string_view line) {
    const auto [word, rest] = splitName(line);
    std::vector<std::string> firstWords;
    for (const auto& spec : commandTable()) {
        const auto aliases = split(spec.aliases, ' ');
        if (std::ranges::find(aliases, word) != aliases.end()) {
            return FoundCommand{&spec, rest};
        }
        firstWords.emplace_back(splitWord(spec.name).first);
    }
    const auto first = choose(word == "i" ? "info" : word, firstWords, "");
    if (!first) {
        return fail(first.error());
    }
    std::vector<std::string> secondWords;
    for (const auto& spec : commandTable()) {
        if (spec.name == *first) {
            return FoundCommand{&spec, rest};
        }
        if (const auto [lead, second] = splitWord(spec.name); lead == *first) {
            secondWords.emplace_back(second);
        }
    }
    const auto [secondWord, arguments] = splitName(rest);
    const auto second = choose(secondWord, secondWords, *first + ' ');
    if (!second) {
        return fail(second.error());
    }
    return FoundCommand{&*std::ranges::find(commandTable(), *first + ' ' + *second, &CommandSpec::name),
                        arguments};
}

std::pair<std::string_view, std::string_view> splitRankSet(std::string_view text) {
    text = trim(text);
    if (text.empty() || (!isDigit(text.front()) && text.front() != '[')) {
        return splitWord(text);
    }
    auto end = std::min(text.find_first_not_of("0123456789,-.[] \t"), text.size());
    if (end < text.size() && !trim(text.substr(end - 1, 1)).empty()) {
        return splitWord(text); // a typo such as "0-x": let the rank set's parser name it
    }
    return {trim(text.substr(0, end)), text.substr(end)};
}

Result<Request> parseCommand(std::string_view line) {
    if (trim(line).empty()) {
        return fail("The command is empty. `help` lists the commands.");
    }
    Request request;
    auto found = findCommand(line);
    if (found && found->spec->parse == nullptr) {
        const auto usage = "Usage: " + found->spec->usage();
        const auto [set, inner] = splitRankSet(found->arguments);
        if (inner.empty()) {
            return fail(usage);
        }
        request.ranks = set;
        found = findCommand(inner);
        if (found && found->spec->parse == nullptr) {
            return fail(usage);
        }
    }
    if (!found) {
        return fail(found.error());
    }
    auto command = found->spec->parse(found->arguments);
    if (!command) {
        return fail(command.error().message.empty() ? "Usage: " + found->spec->usage()
                                                    : command.error().message);
    }
    request.command = std::move(*command);
    return request;
}

} // namespace rankdbg
