#include "session/commands/commands.hpp"

#include "syntax/analysis.hpp"
#include "syntax/commands/memory_format.hpp"

#include <fmt/core.h>

namespace rankdbg::session::commands {
namespace {

// Those that have a value without a call into the program.
Task<std::vector<Variable>> valuesOf(Call call, std::vector<std::string> expressions) {
    std::vector<Variable> variables;
    for (const auto& expression : expressions) {
        const wire::query::Evaluate query{expression};
        auto values = (co_await askStopped(call, query)).groups;
        if (anyAnswered(values)) {
            variables.push_back({expression, std::move(values)});
        }
    }
    co_return variables;
}

} // namespace

Execution<command::SelectFrame> execute(Call call, command::SelectFrame command) {
    call.engine.listed.reset();
    auto findings = co_await askStopped(call, command);
    co_return respond(reply::FrameChoice{std::move(findings.groups)});
}

Execution<command::ListThreads> execute(Call call, command::ListThreads command) {
    auto findings = co_await askStopped(call, command);
    co_return respond(reply::Threads{std::move(findings.groups)});
}

Execution<command::SelectThread> execute(Call call, command::SelectThread command) {
    call.engine.listed.reset();
    auto findings = co_await askStopped(call, command);
    co_return respond(reply::ThreadChoice{std::move(findings.groups)});
}

Execution<command::Print> execute(Call call, command::Print command) {
    Engine& engine = call.engine;
    if (command.format && !isValueFormat(*command.format)) {
        co_return fail(ErrorKind::Invalid,
                       fmt::format("/{} is not a format. Use one of x d u o t a c f s z.", *command.format));
    }
    const auto stopped = call.stopped();
    std::optional<Answers<ValueText>> values;
    if (stopped == call.ranks && !command.format) {
        values = knownValue(command.expression, stopped, engine.table.worldSize(), engine.hosts,
                            engine.options.mostValues);
    }
    const auto history = command.history ? std::optional(++engine.lastHistory) : std::nullopt;
    if (!values || history) { // the ranks keep the history, so they hear even of a value that is known here
        const wire::query::Evaluate query{.expression = command.expression,
                                          .format = command.format,
                                          .calls = command.calls,
                                          .history = history,
                                          .assigns = command.calls}; // a hover forbids calls
        auto findings = co_await askStopped(call, query, engine.options.mostValues);
        values = values ? std::move(values) : std::move(findings.groups);
    }
    auto response = co_await withAdvice(call, std::move(*values));
    response.reply.history = history;
    co_return response;
}

Execution<command::Assert> execute(Call call, command::Assert command) {
    const wire::query::Evaluate query{
        .expression = command.expression, .calls = true, .want = wire::query::Want::Truth};
    auto findings = co_await askStopped(call, query);
    auto response = respond(reply::Assertion{std::move(findings.groups)});
    RankSet failing;
    RankSet untrue;
    for (const auto& [ranks, truth] : response.reply.groups) {
        failing |= truth && truth->value == "true" ? RankSet() : ranks;
        untrue |= truth && truth->value == "false" ? ranks : RankSet();
    }
    if (!failing.empty()) {
        response.ok = false;
        response.error = {fmt::format("Assertion failed on {}: {}", failing.describe(), command.expression),
                          ErrorKind::Assertion};
    }
    if (!untrue.empty()) {
        response.reply.variables = co_await valuesOf(call.on(untrue), syntax::operandsOf(command.expression));
    }
    co_return response;
}

Execution<command::Locals> execute(Call call, command::Locals command) {
    auto findings = co_await askStopped(call, command, call.engine.options.mostValues);
    auto response = respond(reply::Locals{std::move(findings.groups), std::move(findings.variables)});
    if (response.ok && response.reply.variables.empty()) {
        response.message = command.scope == command::Scope::Arguments ? "No arguments." : "No locals.";
    }
    co_return response;
}

Execution<command::Inspect> execute(Call call, command::Inspect command) {
    constexpr std::size_t most = 1000;
    if (command.expressions.size() > most) {
        co_return fail(ErrorKind::TooLarge, fmt::format("Ask for at most {} expressions at a time.", most));
    }
    auto findings = co_await askStopped(call, command, call.engine.options.mostValues);
    co_return respond(reply::Locals{std::move(findings.groups), std::move(findings.variables)});
}

Execution<command::Display> execute(Call call, command::Display command) {
    Engine& engine = call.engine;
    // A watch is for every rank, so clients hear of all that can be read.
    const auto stopped = engine.table.in(RankState::Stopped);
    if (!command.expression) {
        co_await engine.watches.show(stopped);
        co_return Response<reply::None>();
    }
    if (const auto format = parseMemoryFormat(command.format.value_or("")); !format || command.format == "") {
        co_return fail(format ? Error{"A format follows the /, as in `display/x n`.", ErrorKind::Invalid}
                              : format.error());
    }
    if (syntax::alwaysAssigns(*command.expression)) {
        co_return fail(ErrorKind::Invalid, syntax::assignmentRefused);
    }
    const auto number = engine.watches.add(*command.expression, command.format, command.calls);
    engine.announceSettings();
    const auto values = co_await engine.watches.showOne(number, stopped);
    Response<reply::None> response;
    if (!anyAnswered(values)) {
        response.message = fmt::format("Watch {0} has no value here, and is tried again at every stop. "
                                       "`undisplay {0}` removes it.",
                                       number.value);
    }
    co_return response;
}

Execution<command::Undisplay> execute(Call call, command::Undisplay command) {
    const auto removed = call.engine.watches.remove(command.watches);
    call.engine.announceSettings();
    co_return outcomeOf(removed);
}

} // namespace rankdbg::session::commands
