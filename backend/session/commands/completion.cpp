#include "session/commands/commands.hpp"

#include "base/durations.hpp"
#include "base/text.hpp"
#include "syntax/commands/command_parser.hpp"
#include "syntax/commands/command_table.hpp"

namespace rankdbg::session::commands {
namespace {

using Names = std::vector<std::string>;

// The words that can follow `lead` in a command's name.
Names commandWords(std::string_view lead) {
    Names words;
    for (const auto& spec : commandTable()) {
        const auto [first, second] = splitWord(spec.name);
        if (lead.empty() || (!second.empty() && first.starts_with(lead))) {
            words.emplace_back(lead.empty() ? first : second);
        }
    }
    return words;
}

// A prefix that names a command is completed to that one, as `pri` is to `print` although there is `printf`.
Names commandWordsFor(const std::string& lead, const std::string& word) {
    const auto found = findCommand(lead + ' ' + word);
    auto words = commandWords(lead);
    if (found && !word.empty()) {
        Names older;
        for (const auto& spec : commandTable()) {
            const auto [first, second] = splitWord(spec.name);
            older.emplace_back(spec.generation > std::max(found->spec->generation, 1) ? ""
                               : lead.empty()                                         ? first
                                                                                      : second);
        }
        std::erase_if(words, [&](const auto& one) { return std::ranges::find(older, one) == older.end(); });
    }
    return words;
}

// GDB offers `ns::halo` for "ha" too, and takes the bare name.
Task<Names> programNames(Call call, std::string word, bool location) {
    const auto stopped = call.stopped();
    Names names = location ? Names() : Names{"$rank", "$size", "$host"};
    // After a $, GDB would offer every function of the program.
    if (!stopped.empty() && !word.empty() && !word.starts_with('$')) {
        const wire::query::Complete query{word, location};
        call.limit = call.limit.within(durations::completion);
        const auto found = co_await askOne(call, stopped, query);
        for (const auto& name : found.names) {
            const auto colons = name.rfind("::", name.find('('));
            names.push_back(name.starts_with(word) || colons == std::string::npos ? name
                                                                                  : name.substr(colons + 2));
        }
    }
    co_return names;
}

// `before` is the line up to the word.
Task<Names> candidates(Call call, std::string before, std::string word) {
    const auto found = findCommand(before);
    if (!found) {
        co_return commandWordsFor(std::string(trim(before)), word);
    }
    if (found->spec->parse == nullptr && !found->arguments.empty()) { // on SET ...
        const std::string inner(splitRankSet(found->arguments).second);
        co_return co_await candidates(call, inner, word);
    }
    switch (found->spec->argument) {
    case Argument::Ranks:
        co_return call.engine.names.names();
    case Argument::CommandName:
        co_return commandWords(found->arguments);
    case Argument::Expression:
        co_return co_await programNames(call, word, false);
    case Argument::Location:
        co_return co_await programNames(call, word, before.find(" if ") == std::string::npos);
    case Argument::Other:
        break;
    }
    co_return Names();
}

} // namespace

Execution<command::Complete> execute(Call call, command::Complete command) {
    const auto start = command.text.find_last_of(command::Complete::separators) + 1;
    const auto word = command.text.substr(start);
    const auto before = command.text.substr(0, start);
    auto names = co_await candidates(call, before, word);
    std::erase_if(names, [&](const std::string& name) {
        return !name.starts_with(word) || name.find('@') != std::string::npos;
    });
    std::sort(names.begin(), names.end());
    names.erase(std::unique(names.begin(), names.end()), names.end());
    co_return Response<reply::Listing>{{.names = std::move(names)}};
}

Execution<command::Help> execute(Call /*call*/, command::Help command) {
    co_return helpText(command.topic).map(respondWith);
}

} // namespace rankdbg::session::commands
