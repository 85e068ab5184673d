#include "syntax/commands/command_parser.hpp"

#include "base/text.hpp"
#include "syntax/commands/command_table.hpp"
#include "syntax/commands/gdb_words.hpp"

#include <fmt/core.h>

namespace rankdbg {
namespace {

// A name ends where its argument begins, even without a space: "p/x n" and "c&".
std::pair<std::string_view, std::string_view> splitName(std::string_view text) {
    text = trim(text);
    const auto end = static_cast<std::size_t>(std::ranges::find_if_not(text, isNameChar) - text.begin());
    return end == 0 ? splitWord(text) : std::pair{text.substr(0, end), trim(text.substr(end))};
}

struct Candidate {
    std::string name;
    int generation = 0;
};

Result<std::string> choose(std::string_view word, const std::vector<Candidate>& candidates,
                           std::string_view lead) {
    std::vector<std::string> names;
    int oldest = checksGeneration;
    for (const auto& [name, generation] : candidates) {
        if (name == word) {
            return name;
        }
        names.push_back(name);
        oldest = name.starts_with(word) ? std::min(oldest, generation) : oldest;
    }
    std::vector<std::string> matches;
    for (const auto& [name, generation] : candidates) {
        if (name.starts_with(word) && (generation == oldest || word.empty()) &&
            std::ranges::find(matches, name) == matches.end()) {
            matches.push_back(name);
        }
    }
    if (matches.size() == 1 && !word.empty()) {
        return matches.front();
    }
    if (!matches.empty()) {
        return fail(fmt::format("\"{}\" needs more: it could be {}{}.",
                                trim(std::string(lead) + std::string(word)), lead,
                                join(matches, ", " + std::string(lead))));
    }
    if (const auto advice = adviceOnGdbCommand(lead, word)) {
        return fail(fmt::format("Unknown command \"{}{}\". {}", lead, word, *advice));
    }
    return fail(fmt::format(
        "Unknown command \"{}{}\".{} `help` lists the commands, and `gdb TEXT` gives one to GDB itself.",
        lead, word, suggest(word, names)));
}

} // namespace

Result<FoundCommand> findCommand(std::string_view line) {
    const auto [word, rest] = splitName(line);
    std::vector<Candidate> firstWords;
    for (const auto& spec : commandTable()) {
        const auto aliases = split(spec.aliases, ' ');
        if (std::ranges::find(aliases, word) != aliases.end()) {
            return FoundCommand{&spec, rest};
        }
        firstWords.push_back({std::string(splitWord(spec.name).first), spec.generation});
    }
    const auto first = choose(word == "i" ? "info" : word, firstWords, "");
    if (!first) {
        return fail(first.error());
    }
    if (*first == "set" && rest.starts_with('$')) {
        return FoundCommand{&*std::ranges::find(commandTable(), "set variable", &CommandSpec::name), rest};
    }
    std::vector<Candidate> secondWords;
    for (const auto& spec : commandTable()) {
        if (spec.name == *first) {
            return FoundCommand{&spec, rest};
        }
        if (const auto [lead, second] = splitWord(spec.name); lead == *first) {
            secondWords.push_back({std::string(second), spec.generation});
        }
    }
    auto [secondWord, arguments] = splitName(rest);
    // A hyphen ends a name, unless a name goes on with it, as substitute-path does.
    if (std::ranges::any_of(secondWords, [word = splitWord(rest).first](const Candidate& one) {
            return one.name.starts_with(word);
        })) {
        std::tie(secondWord, arguments) = splitWord(rest);
    }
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
