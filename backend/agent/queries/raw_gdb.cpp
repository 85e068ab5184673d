// A command for GDB itself, after which its breakpoints are again those that the session lists.

#include "agent/evaluation/c_frame.hpp"
#include "agent/queries/queries.hpp"
#include "agent/stack/unwinding.hpp"
#include "base/text.hpp"

namespace rankdbg::agent {
namespace {

using BreakpointNumbers = std::set<mi::BreakpointNumber>;

Task<BreakpointNumbers> numbersIn(mi::Gdb& gdb) {
    BreakpointNumbers numbers;
    const auto listed = co_await gdb.breakpoints.list();
    for (const auto& breakpoint : listed.value_or(std::vector<mi::Breakpoint>())) {
        numbers.insert(breakpoint.number);
    }
    co_return numbers;
}

// If the command moves the rank, that is reported as a new stop.
Task<Result<ValueText>> runInGdb(AskedRank asked, std::string line) {
    DebuggedRank& rank = asked.rank;
    const auto before = co_await rank.selection();
    const auto frame = co_await asked.frame();
    if (!before || !frame) {
        co_return fail(before ? frame.error() : before.error());
    }
    auto& gdb = rank.gdb();
    co_await readLibraries(gdb, rank.libraries(), rank.thread());
    co_await rank.gate().close(); // the command may call the program
    gdb.expressions.allowCalls(true);
    const std::function<Task<Result<std::string>>()> send = [&] {
        return gdb.execution.runForUser(frame->context, line);
    };
    const auto said = co_await gdb.userSettings.around(line, send);
    rank.gate().open();
    co_await gdb.frames.stack(rank.thread(),
                              1); // GDB tells that a thread runs only after the command's result
    if (rank.state() == RankState::Stopped && rank.stacks().isCurrent(before->stack.get())) {
        rank.stacks().forget();
        const auto after = co_await rank.selection();
        if (after && after->stack->frames() == before->stack->frames()) {
            rank.stacks().selectLevel(before->level);
        } else if (after) { // as after `return`, or a change to the program counter
            const Stop moved{.reason = StopReason::Step};
            co_await rank.runner().report(moved);
        }
    }
    co_await rank.runner().untilStopped();
    co_return said.map([](const std::string& text) {
        constexpr std::size_t most = 65536;
        return ValueText{.value = text.substr(0, std::min(text.find_last_not_of('\n') + 1, most)),
                         .cut = text.size() > most ? std::optional(true) : std::nullopt};
    });
}

} // namespace

Task<Result<Findings<ValueText>>> answer(AskedGdb asked, command::RawGdb query) {
    const auto& ranks = asked.ranks;
    auto& gdb = ranks.front()->gdb();
    const auto change = ranks.front()->breakpoints().beginChange();
    const auto before = co_await numbersIn(gdb);
    co_await gdb.userSettings.begin();
    std::vector<Task<Result<ValueText>>> running;
    running.reserve(ranks.size());
    for (auto* rank : ranks) {
        running.push_back(runInGdb({*rank, asked.at}, withFacts(query.text, rank->evaluator().facts())));
    }
    Findings<ValueText> findings;
    for (std::size_t i = 0; i < ranks.size(); ++i) {
        const auto said = co_await running[i];
        findings.groups.push_back({RankSet(ranks[i]->rank()), said});
    }
    gdb.userSettings.commit();
    const auto after = co_await numbersIn(gdb);
    for (const auto number : after) {
        if (!before.contains(number)) {
            gdb.breakpoints.remove(number);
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
