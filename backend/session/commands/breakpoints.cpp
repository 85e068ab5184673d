#include "session/commands/commands.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

namespace rankdbg::session::commands {
namespace {

// The function or file that a mistyped location is nearest to.
Task<std::string> suggestLocation(Call call, std::string location) {
    const auto colon = location.rfind(':');
    const bool isFile = colon != std::string::npos && parseInt(std::string_view(location).substr(colon + 1));
    const auto stopped = call.ranks & call.engine.table.in(RankState::Stopped);
    if (stopped.empty()) {
        co_return "";
    }
    wire::Query query = command::ListSources{};
    if (!isFile) {
        query = wire::query::Complete{location.substr(0, 2), true};
    }
    auto names = (co_await call.engine.nodes.ask(RankSet(stopped.front()), query)).names;
    for (auto& name : names) { // "ns::halo(int)" and "/path/a.f90" are typed as "halo" and "a.f90"
        name = isFile ? name : name.substr(0, name.find('('));
        name.erase(0, name.find_last_of(isFile ? '/' : ':') + 1);
    }
    co_return suggest(isFile ? baseName(std::string_view(location).substr(0, colon)) : location, names);
}

} // namespace

Task<CommandResult> execute(Call call, command::Break command) {
    Engine& engine = call.engine;
    if (command.access && command.kind != BreakpointKind::Watchpoint) {
        co_return failed(Error{R"("access" is only for the "kind" "watchpoint".)"});
    }
    Result<std::string> location;
    if (command.kind != BreakpointKind::Breakpoint && command.kind != BreakpointKind::Trace) {
        location = command.location.value_or("");
    } else if (command.file && command.line) {
        const auto file = co_await pathInBuild(call, *command.file);
        location = locationOf(file, *command.line);
    } else {
        location = co_await resolveLocation(call, command.location);
    }
    if (!location) {
        co_return failed(location.error());
    }
    if (!call.ranks.intersects(engine.table.live())) {
        co_return fromGroups(engine.table.explainNotStopped(call.ranks));
    }
    const BreakpointInfo wanted{.location = *location,
                                .ranks = call.ranks,
                                .condition = command.condition,
                                .stop = command.stop,
                                .enabled = command.enabled,
                                .temporary = command.temporary,
                                .kind = command.kind,
                                .expressions = command.expressions,
                                .access = command.access};
    const auto added = co_await engine.breakpoints.add(wanted);
    auto result = fromGroups(added.groups);
    if (!added.breakpoint) {
        result.message = "No breakpoint was set.";
        co_return result;
    }
    result.breakpoints.emplace().push_back(*added.breakpoint);
    engine.control.traces().follow();
    if (!added.whyPending.empty() && command.kind == BreakpointKind::Throw) {
        result.message =
            "No loaded code throws C++ exceptions. The catchpoint waits for a library that does.";
    } else if (!added.whyPending.empty()) {
        const auto suggestion = co_await suggestLocation(call, *location);
        result.message =
            fmt::format("{}{} The breakpoint is pending: it takes effect if a library brings that "
                        "location. Otherwise `delete {}`, and check the spelling and that the code "
                        "was compiled with -g.",
                        added.whyPending, suggestion, added.breakpoint->number.value);
    }
    co_return result;
}

Task<CommandResult> execute(Call call, command::Delete command) {
    const auto ranks = call.chosen ? std::optional(call.ranks) : std::nullopt;
    co_await call.engine.control.traces().fetch(); // what a tracepoint logged last
    co_return outcomeOf(co_await call.engine.breakpoints.remove(command.breakpoints, ranks));
}

Task<CommandResult> execute(Call call, command::Enable command) {
    if (call.chosen && call.ranks != call.engine.table.all()) {
        co_return failed(
            Error{"A breakpoint is on or off for all its ranks. `on SET delete` takes ranks from it."});
    }
    co_return outcomeOf(co_await call.engine.breakpoints.enable(command.breakpoints, command.enabled));
}

Task<CommandResult> execute(Call call, command::Ignore command) {
    if (const auto known = call.engine.breakpoints.check(std::vector(1, command.breakpoint)); !known) {
        co_return failed(known.error());
    }
    const wire::Query query = command;
    co_await call.engine.nodes.ask(call.ranks, query);
    CommandResult result{.message =
                             fmt::format("Each of {} will pass breakpoint {} the next {} time(s).",
                                         call.ranks.describe(), command.breakpoint.value, command.count)};
    co_return result;
}

Task<CommandResult> execute(Call call, command::ListBreakpoints /*command*/) {
    CommandResult result;
    result.breakpoints = co_await call.engine.breakpoints.describe();
    if (result.breakpoints->empty()) {
        result.message = "There are no breakpoints.";
    }
    co_return result;
}

Task<CommandResult> execute(Call call, command::SetStopMode command) {
    auto& control = call.engine.control;
    if (command.stop) {
        control.setStopMode(*command.stop);
        call.engine.announceSettings();
    }
    CommandResult result{.message = control.stopMode() == StopMode::All
                                        ? "All-stop: a breakpoint stops every rank."
                                        : "Single-stop: a breakpoint stops only the ranks that hit it."};
    co_return result;
}

} // namespace rankdbg::session::commands
