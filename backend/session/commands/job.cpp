#include "session/commands/commands.hpp"

#include "base/text.hpp"
#include "io/process_facts.hpp"

#include <fmt/core.h>
#include <unistd.h>

namespace rankdbg::session::commands {
namespace {

constexpr const char* notSet = "(not set)";

bool differs(const Variable& variable) {
    return variable.groups.size() > 1 ||
           variable.groups.front().value != ValueText{variable.shell.value_or("")};
}

} // namespace

Execution<command::Environment> execute(Call call, command::Environment command) {
    Engine& engine = call.engine;
    const auto live = call.live();
    const AskOptions options{call.nextWait()};
    auto findings = co_await engine.nodes.ask(live, command, options);
    const auto answered = answeredIn(findings.groups);
    std::ranges::move(asAnswers<Done>(engine.table.explainNotStopped(call.ranks - live)),
                      std::back_inserter(findings.groups));
    Response<reply::Listing> response{{std::move(findings.groups)}, !answered.empty()};
    if (!response.ok) {
        co_return response;
    }
    std::map<std::string, Variable> byName;
    for (auto& variable : findings.variables) {
        byName[variable.name].groups = std::move(variable.groups);
    }
    // The session inherited these from the user's shell.
    for (auto& [name, value] : command.limits ? engine.shellLimits : io::environmentOf(::getpid())) {
        byName[name].shell = std::move(value);
    }
    auto& variables = response.reply.variables.emplace();
    for (auto& [name, variable] : byName) {
        if (toLower(name).find(toLower(command.match.value_or(""))) == std::string::npos) {
            continue;
        }
        variable.name = name;
        variable.shell = variable.shell.value_or(notSet);
        if (const auto without = answered - ranksOf(variable.groups); !without.empty()) {
            variable.groups.push_back({without, ValueText{notSet}});
        }
        variables.push_back(std::move(variable));
    }
    // The differences last, where the eye is when the prompt comes back.
    const auto different = std::ranges::stable_partition(variables, std::not_fn(differs)).size();
    response.message = variables.empty()
                           ? fmt::format("No name holds \"{}\".", command.match.value_or(""))
                           : fmt::format("{} of {} differ from your shell.", different, variables.size());
    co_return response;
}

Execution<command::Restart> execute(Call call, command::Restart /*command*/) {
    co_return outcomeOf(co_await call.engine.restart(call.limit));
}

Execution<command::Kill> execute(Call call, command::Kill /*command*/) {
    const auto killed = co_await call.engine.kill();
    co_return killed.map([] { return respondWith("The program has been ended. `restart` runs it again."); });
}

Execution<command::ReadGrid> execute(Call call, command::ReadGrid command) {
    Merger<Result<GridPlace>> merger;
    merger.add((co_await call.engine.nodes.ask(call.live(), command, call.asking())).groups);
    merger.fail(call.engine.table.explainNotStopped(call.ranks - call.live()));
    co_return respond(reply::Grid{merger.take()});
}

Execution<command::Input> execute(Call call, command::Input command) {
    Engine& engine = call.engine;
    if (!engine.launcherRuns()) {
        co_return fail(engine.attachment ? ErrorKind::Invalid : ErrorKind::Exited,
                       engine.attachment ? "A job that was attached to keeps its own standard input."
                                         : "The program has ended.");
    }
    if (engine.options.input >= 0) {
        co_return fail(ErrorKind::Invalid,
                       "The program reads this run's own standard input. Put the text there.");
    }
    engine.nodes.tellSupervisor(wire::down::Input{command.end ? "" : command.text + '\n', command.end});
    co_return Response<reply::None>();
}

} // namespace rankdbg::session::commands
