#include "agent/queries/raw_gdb.hpp"

#include "agent/evaluation/c_frame.hpp"
#include "base/text.hpp"

namespace rankdbg::agent {
namespace {

using Numbers = std::set<mi::BreakpointNumber>;

Task<Numbers> numbersIn(mi::Gdb& gdb) {
    Numbers numbers;
    const auto listed = co_await gdb.listBreakpoints();
    for (const auto& breakpoint : listed.value_or(std::vector<mi::Breakpoint>())) {
        numbers.insert(breakpoint.number);
    }
    co_return numbers;
}

Answer answerOf(const Result<std::string>& said) {
    constexpr std::size_t most = 65536;
    if (!said) {
        return Answer::failure(said.error().message);
    }
    return {.value = said->substr(0, std::min(said->find_last_not_of('\n') + 1, most)),
            .cut = said->size() > most ? std::optional(true) : std::nullopt};
}

} // namespace

Task<wire::Findings> runRaw(std::vector<DebuggedRank*> ranks, command::RawGdb query) {
    auto& gdb = ranks.front()->gdb();
    const auto before = co_await numbersIn(gdb);
    std::vector<Task<Result<std::string>>> running;
    running.reserve(ranks.size());
    for (auto* rank : ranks) {
        running.push_back(rank->runInGdb(withFacts(query.text, rank->evaluator().facts())));
    }
    wire::Findings findings;
    for (std::size_t i = 0; i < ranks.size(); ++i) {
        const auto said = co_await running[i];
        findings.groups.push_back({RankSet(ranks[i]->rank()), answerOf(said)});
    }
    const auto after = co_await numbersIn(gdb);
    for (const auto number : after) {
        if (!before.contains(number)) {
            gdb.deleteBreakpoint(number);
        }
    }
    co_await ranks.front()->breakpoints().restore(after);
    for (auto* rank : ranks) {
        co_await rank->watchpoints().restore(rank->thread());
    }
    if (before != after) {
        findings.names.emplace_back("Its changes to breakpoints were undone, since ranks share a GDB. Use "
                                    "`break`, `watch`, `trace`, `catch` and `delete`.");
    }
    co_return findings;
}

} // namespace rankdbg::agent
