// `condition`, `rbreak` and `save breakpoints`.

#include "session/commands/commands.hpp"

#include "io/streams.hpp"
#include "present/breakpoint_script.hpp"

#include <cstring>
#include <fcntl.h>
#include <fmt/core.h>

namespace rankdbg::session::commands {

Task<CommandResult> execute(Call call, command::SetCondition command) {
    Engine& engine = call.engine;
    if (call.chosen && call.ranks != engine.table.all()) {
        co_return failed(
            Error{"A breakpoint has one condition for all its ranks. The condition may use $rank."});
    }
    if (const auto known = engine.breakpoints.check(std::vector(1, command.breakpoint)); !known) {
        co_return failed(known.error());
    }
    const auto number = command.breakpoint.value;
    const auto condition = command.condition == "" ? std::nullopt : command.condition;
    auto rejected = co_await engine.breakpoints.setCondition(command.breakpoint, condition);
    CommandResult result{.ok = rejected.empty()};
    if (result.ok) {
        result.message = condition ? fmt::format("Breakpoint {} now stops only if {}", number, *condition)
                                   : fmt::format("Breakpoint {} is now unconditional.", number);
    } else {
        result.groups = std::move(rejected);
        result.message = fmt::format("Breakpoint {} is unchanged.", number);
    }
    co_return result;
}

Task<CommandResult> execute(Call call, command::BreakMatching command) {
    constexpr std::size_t most = 200;
    Engine& engine = call.engine;
    // One rank for each place: ranks of different programs stand in different places.
    RankSet asked;
    for (const auto& [ranks, stop] : engine.table.lastStops()) {
        const auto live = ranks & call.ranks & engine.table.live();
        asked |= live.empty() || asked.size() >= 8 ? RankSet() : RankSet(live.front());
    }
    if (asked.empty()) {
        co_return fromGroups(engine.table.explainNotStopped(call.ranks));
    }
    if (command.file) {
        command.file = co_await pathInBuild(call, *command.file);
    }
    const wire::Query query = command;
    const auto found = co_await engine.nodes.ask(asked, query);
    if (found.names.empty()) {
        co_return failed(
            Error{!found.groups.empty()
                      ? found.groups.front().value.error.value_or("")
                      : fmt::format("No function with debug information matches \"{}\"{}.", command.pattern,
                                    command.file ? " in " + *command.file : "")});
    }
    if (found.names.size() > most) {
        co_return failed(Error{fmt::format(
            "{} functions match, and rbreak takes at most {}. Narrow the pattern, or write FILE:REGEXP.",
            found.names.size(), most)});
    }
    CommandResult result{.breakpoints = std::vector<BreakpointInfo>()};
    std::string problems;
    for (const auto& location : found.names) {
        const command::Break one{.location = location};
        const auto set = co_await execute(call, one);
        if (set.breakpoints) {
            result.breakpoints->push_back(set.breakpoints->front());
        } else {
            const bool byRank = set.groups && !set.groups->empty();
            problems += fmt::format("No breakpoint was set at {}: {}\n", location,
                                    (byRank ? set.groups->front().value.error : set.error).value_or(""));
        }
    }
    result.ok = !result.breakpoints->empty();
    result.message = problems.empty() ? std::nullopt : std::optional(problems);
    co_return result;
}

Task<CommandResult> execute(Call call, command::SaveBreakpoints command) {
    const auto breakpoints = call.engine.breakpoints.list();
    if (breakpoints.empty()) {
        co_return failed(Error{"There are no breakpoints to save."});
    }
    std::string script;
    for (const auto& breakpoint : breakpoints) {
        const auto line = commandThatSets(breakpoint, call.engine.table.all());
        if (!line) {
            co_return failed(line.error());
        }
        script += *line + '\n';
    }
    const io::Fd file(::open(command.file.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
    if (!file || !io::writeAll(file.get(), script)) {
        co_return failed(Error{fmt::format("Cannot write {}: {}.", command.file, std::strerror(errno))});
    }
    CommandResult result{.message = fmt::format("Saved {} breakpoint(s) to {}. `source` sets them again.",
                                                breakpoints.size(), command.file)};
    co_return result;
}

} // namespace rankdbg::session::commands
