#include "session/commands/commands.hpp"

#include "base/text.hpp"
#include "syntax/analysis.hpp"

#include <fmt/core.h>

namespace rankdbg::session::commands {
namespace {

// The function or file that a mistyped location is nearest to.
Task<std::string> suggestLocation(Call call, std::string location) {
    const auto colon = location.rfind(':');
    const bool isFile = colon != std::string::npos && parseInt(std::string_view(location).substr(colon + 1));
    const command::ListSources files;
    const wire::query::Complete functions{location.substr(0, 2), true};
    auto asking = isFile ? askOne(call, call.stopped(), files) : askOne(call, call.stopped(), functions);
    auto names = (co_await asking).names;
    for (auto& name : names) { // "ns::halo(int)" and "/path/a.f90" are typed as "halo" and "a.f90"
        name = isFile ? name : name.substr(0, name.find('('));
        name.erase(0, name.find_last_of(isFile ? '/' : ':') + 1);
    }
    co_return suggest(isFile ? baseName(std::string_view(location).substr(0, colon)) : location, names);
}

} // namespace

Execution<command::Break> execute(Call call, command::Break command) {
    Engine& engine = call.engine;
    if (command.access && command.kind != BreakpointKind::Watchpoint) {
        co_return fail(ErrorKind::Invalid, R"("access" is only for the "kind" "watchpoint".)");
    }
    if (syntax::alwaysAssigns(command.condition.value_or(""))) { // a pending one is checked by no rank
        co_return fail(ErrorKind::Invalid, syntax::assignmentRefused);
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
        co_return fail(location.error());
    }
    if (call.live().empty()) {
        co_return Response<reply::Breakpoints>{
            {asAnswers<BreakpointPlace>(engine.table.explainNotStopped(call.ranks))}, false};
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
    const auto added = co_await engine.breakpoints.add(wanted, call.asking());
    Response<reply::Breakpoints> response{{added.groups}, anyAnswered(added.groups)};
    if (!added.breakpoint) {
        response.message = "No breakpoint was set.";
        co_return response;
    }
    response.reply.breakpoints.emplace().push_back(*added.breakpoint);
    if (const auto number = added.breakpoint->number;
        command.ignore > 0 && engine.breakpoints.check({number})) {
        const command::Ignore ignore{number, *command.ignore};
        response.reply.breakpoints->front().ignore = command.ignore;
        co_await engine.breakpoints.ignore(ignore, call.ranks, call.asking());
    }
    engine.control.traces().follow();
    if (added.whyPending && command.kind == BreakpointKind::Throw) {
        response.message =
            "No loaded code throws C++ exceptions. The catchpoint waits for a library that does.";
    } else if (added.whyPending) {
        const auto suggestion = co_await suggestLocation(call, *location);
        response.message =
            fmt::format("{}{} The breakpoint is pending: it takes effect if a library brings that "
                        "location. Otherwise `delete {}`, and check the spelling and that the code "
                        "was compiled with -g.",
                        added.whyPending->message, suggestion, added.breakpoint->number.value);
    }
    co_return response;
}

Execution<command::Delete> execute(Call call, command::Delete command) {
    const auto ranks = call.chosen ? std::optional(call.ranks) : std::nullopt;
    co_await call.engine.control.traces().fetch(); // what a tracepoint logged last
    co_return outcomeOf(co_await call.engine.breakpoints.remove(command.breakpoints, ranks));
}

Execution<command::Enable> execute(Call call, command::Enable command) {
    if (call.chosen && call.ranks != call.engine.table.all()) {
        co_return fail(ErrorKind::Invalid,
                       "A breakpoint is on or off for all its ranks. `on SET delete` takes ranks from it.");
    }
    co_return outcomeOf(co_await call.engine.breakpoints.enable(command.breakpoints, command.enabled));
}

Execution<command::Ignore> execute(Call call, command::Ignore command) {
    if (const auto known = call.engine.breakpoints.check(std::vector(1, command.breakpoint)); !known) {
        co_return fail(known.error());
    }
    co_await call.engine.breakpoints.ignore(command, call.ranks, call.asking());
    co_return respondWith(fmt::format("Each of {} will pass breakpoint {} the next {} time(s).",
                                      call.ranks.describe(), command.breakpoint.value, command.count));
}

Execution<command::ListBreakpoints> execute(Call call, command::ListBreakpoints /*command*/) {
    Response<reply::Breakpoints> response;
    response.reply.breakpoints = co_await call.engine.breakpoints.describe(call.asking());
    if (response.reply.breakpoints->empty()) {
        response.message = "There are no breakpoints.";
    }
    co_return response;
}

Execution<command::SetStopMode> execute(Call call, command::SetStopMode command) {
    auto& control = call.engine.control;
    if (command.stop) {
        control.setStopMode(*command.stop);
        call.engine.announceSettings();
    }
    co_return respondWith(control.stopMode() == StopMode::All
                              ? "All-stop: a breakpoint stops every rank."
                              : "Single-stop: a breakpoint stops only the ranks that hit it.");
}

} // namespace rankdbg::session::commands
