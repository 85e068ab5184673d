// `condition`, `rbreak` and `save breakpoints`.

#include "session/commands/commands.hpp"

#include "io/streams.hpp"
#include "present/breakpoint_script.hpp"

#include <cstring>
#include <fcntl.h>
#include <fmt/core.h>

namespace rankdbg::session::commands {

Execution<command::SetCondition> execute(Call call, command::SetCondition command) {
    Engine& engine = call.engine;
    if (call.chosen && call.ranks != engine.table.all()) {
        co_return fail(ErrorKind::Invalid,
                       "A breakpoint has one condition for all its ranks. The condition may use $rank.");
    }
    if (const auto known = engine.breakpoints.check(std::vector(1, command.breakpoint)); !known) {
        co_return fail(known.error());
    }
    const auto number = command.breakpoint.value;
    const auto condition = command.condition == "" ? std::nullopt : command.condition;
    auto rejected = co_await engine.breakpoints.setCondition(command.breakpoint, condition, call.asking());
    Response<reply::Breakpoints> response{.ok = rejected.empty()};
    if (response.ok) {
        response.message = condition ? fmt::format("Breakpoint {} now stops only if {}", number, *condition)
                                     : fmt::format("Breakpoint {} is now unconditional.", number);
    } else {
        response.reply.groups = asAnswers<BreakpointPlace>(rejected);
        response.message = fmt::format("Breakpoint {} is unchanged.", number);
    }
    co_return response;
}

Execution<command::BreakMatching> execute(Call call, command::BreakMatching command) {
    constexpr std::size_t most = 200;
    Engine& engine = call.engine;
    const auto asked = oneRankOfEachPlace(call);
    if (asked.empty()) {
        co_return Response<reply::Breakpoints>{
            {asAnswers<BreakpointPlace>(engine.table.explainNotStopped(call.ranks))}, false};
    }
    if (command.file) {
        command.file = co_await pathInBuild(call, *command.file);
    }
    const auto found = co_await engine.nodes.ask(asked, command, call.asking());
    if (const auto errors = errorsIn(found.groups); found.names.empty() && !errors.empty()) {
        co_return fail(errors.front().value);
    }
    if (found.names.empty()) {
        co_return fail(ErrorKind::NoLocation,
                       fmt::format("No function with debug information matches \"{}\"{}.", command.pattern,
                                   command.file ? " in " + *command.file : ""));
    }
    if (found.names.size() > most) {
        co_return fail(
            ErrorKind::TooLarge,
            fmt::format(
                "{} functions match, and rbreak takes at most {}. Narrow the pattern, or write FILE:REGEXP.",
                found.names.size(), most));
    }
    Response<reply::Breakpoints> response;
    auto& breakpoints = response.reply.breakpoints.emplace();
    std::string problems;
    for (const auto& location : found.names) {
        const command::Break one{.location = location};
        const auto set = co_await execute(call, one);
        if (set && set->reply.breakpoints) {
            breakpoints.push_back(set->reply.breakpoints->front());
        } else {
            const auto errors = set ? errorsIn(*set->reply.groups) : Groups<Error>{{call.ranks, set.error()}};
            problems += fmt::format("No breakpoint was set at {}: {}\n", location,
                                    errors.empty() ? "" : errors.front().value.message);
        }
    }
    response.ok = !breakpoints.empty();
    response.message = problems.empty() ? std::nullopt : std::optional(problems);
    co_return response;
}

Execution<command::SaveBreakpoints> execute(Call call, command::SaveBreakpoints command) {
    const auto breakpoints = call.engine.breakpoints.list();
    if (breakpoints.empty()) {
        co_return fail(ErrorKind::NotFound, "There are no breakpoints to save.");
    }
    std::string script;
    for (const auto& breakpoint : breakpoints) {
        const auto line = commandThatSets(breakpoint, call.engine.table.all());
        if (!line) {
            co_return fail(line.error());
        }
        script += *line + '\n';
    }
    const io::Fd file(::open(command.file.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
    if (!file || !io::writeAll(file.get(), script)) {
        co_return fail(ErrorKind::File,
                       fmt::format("Cannot write {}: {}.", command.file, std::strerror(errno)));
    }
    co_return respondWith(fmt::format("Saved {} breakpoint(s) to {}. `source` sets them again.",
                                      breakpoints.size(), command.file));
}

} // namespace rankdbg::session::commands
