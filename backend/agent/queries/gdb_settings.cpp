// Settings that belong to a GDB and not to a process, and so are made once for all the ranks that share it.

#include "agent/queries/queries.hpp"
#include "base/json_names.hpp"

namespace rankdbg::agent {
namespace {

std::vector<std::string> wordsOf(const command::Skip& query) {
    std::vector<std::string> words;
    if (query.action != command::SkipAction::Add) {
        words.push_back(nameOf(query.action));
        for (const int number : query.numbers) {
            words.push_back(std::to_string(number));
        }
        return words;
    }
    for (const auto& [option, value] : {std::pair{"-function", query.function},
                                        {"-rfunction", query.functionPattern},
                                        {"-file", query.file},
                                        {"-gfile", query.filePattern}}) {
        if (value) {
            words.insert(words.end(), {option, *value});
        }
    }
    return words;
}

} // namespace

Task<Result<ValueText>> answer(AskedGdb asked, command::Skip query) {
    auto& settings = asked.ranks.front()->gdb().settings;
    auto asking =
        query.action == command::SkipAction::List ? settings.listSkips() : settings.skip(wordsOf(query));
    co_return (co_await asking).map([](const std::string& said) { return ValueText{said}; });
}

Task<Result<ValueText>> answer(AskedGdb asked, command::Handle query) {
    const auto table = co_await asked.ranks.front()->gdb().settings.handleSignals(query.names, query.actions);
    co_return table.map([](const std::string& said) { return ValueText{said}; });
}

} // namespace rankdbg::agent
