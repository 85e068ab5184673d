#include "agent/queries/gdb_settings.hpp"

#include "base/json_names.hpp"

namespace rankdbg::agent {
namespace {

wire::Findings forAll(const std::vector<DebuggedRank*>& ranks, const Result<std::string>& said) {
    RankSet all;
    for (const auto* rank : ranks) {
        all |= RankSet(rank->rank());
    }
    return {.groups = {{all, said ? Answer{.value = *said} : Answer::failure(said.error().message)}}};
}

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

Task<wire::Findings> configure(std::vector<DebuggedRank*> ranks, command::Skip query) {
    auto& gdb = ranks.front()->gdb();
    auto asking = query.action == command::SkipAction::List ? gdb.listSkips() : gdb.skip(wordsOf(query));
    auto said = co_await asking;
    // GDB calls it an error to delete, enable or disable all of no entries.
    if (!said && query.action != command::SkipAction::Add && query.numbers.empty() &&
        said.error().message.starts_with("No skiplist entries")) {
        said = "";
    }
    co_return forAll(ranks, said);
}

Task<wire::Findings> configure(std::vector<DebuggedRank*> ranks, command::Handle query) {
    const auto said = co_await ranks.front()->gdb().handleSignals(query.names, query.actions);
    co_return forAll(ranks, said);
}

} // namespace rankdbg::agent
