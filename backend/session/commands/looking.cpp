#include "session/commands/commands.hpp"

#include "base/text.hpp"
#include "session/data/borrowing.hpp"
#include "syntax/analysis.hpp"
#include "syntax/commands/memory_format.hpp"

#include <fmt/core.h>

namespace rankdbg::session::commands {
namespace {

// What to do about a name that no rank knows.
Task<std::optional<std::string>> adviseOnUnknownName(Call call, Group<Answer> failure) {
    const auto error = failure.value.error.value_or("");
    const auto parts = split(error, '"');
    if (error.starts_with("No symbol table")) {
        co_return "The program has no debug information. Compile it with -g.";
    }
    if (!error.starts_with("No symbol \"") || parts.size() < 2) {
        co_return std::nullopt;
    }
    const wire::Query query = command::Locals{command::Scope::Both};
    const auto locals = co_await call.engine.nodes.ask(RankSet(failure.ranks.front()), query);
    if (!locals.groups.empty() && locals.groups.front().value.error) {
        co_return locals.groups.front().value.error;
    }
    std::vector<std::string> names;
    names.reserve(locals.variables.size());
    for (const auto& variable : locals.variables) {
        names.push_back(variable.name);
    }
    co_return std::string(trim(suggest(parts[1], names) +
                               " `info locals` lists this frame's variables; `up` goes to its caller."));
}

// Those that have a value without a call into the program.
Task<std::vector<Variable>> valuesOf(Engine& engine, RankSet ranks, std::vector<std::string> expressions) {
    std::vector<Variable> variables;
    for (const auto& expression : expressions) {
        const wire::query::Evaluate query{expression};
        auto result = fromGroups(
            (co_await askToEvaluate(engine.nodes, ranks, query, engine.options.timeout, {})).groups);
        if (result.ok) {
            variables.push_back({expression, std::move(*result.groups)});
        }
    }
    co_return variables;
}

} // namespace

Task<CommandResult> withAdvice(Call call, Answers groups) {
    auto result = fromGroups(std::move(groups));
    if (!result.ok && !result.groups->empty()) {
        result.message = co_await adviseOnUnknownName(call, result.groups->front());
    }
    co_return result;
}

Task<wire::Findings> askStopped(Call call, wire::Query query, std::optional<std::size_t> mostValues) {
    Engine& engine = call.engine;
    const auto others = engine.table.explainNotStopped(call.ranks);
    const auto stopped = call.ranks & engine.table.in(RankState::Stopped);
    const auto* evaluate = std::get_if<wire::query::Evaluate>(&query);
    auto asking = evaluate != nullptr
                      ? askToEvaluate(engine.nodes, stopped, *evaluate, engine.options.timeout, mostValues)
                      : engine.nodes.ask(stopped, query, engine.options.timeout, mostValues);
    auto findings = co_await asking;
    if (!others.empty()) {
        Merger<Answer> merger;
        merger.add(std::move(findings.groups));
        merger.add(others);
        findings.groups = merger.take();
    }
    co_return findings;
}

Task<CommandResult> execute(Call call, command::SelectFrame command) {
    call.engine.listed.reset();
    co_return fromGroups((co_await askStopped(call, command)).groups);
}

Task<CommandResult> execute(Call call, command::ListThreads command) {
    co_return fromGroups((co_await askStopped(call, command)).groups);
}

Task<CommandResult> execute(Call call, command::SelectThread command) {
    call.engine.listed.reset();
    co_return fromGroups((co_await askStopped(call, command)).groups);
}

Task<CommandResult> execute(Call call, command::Print command) {
    Engine& engine = call.engine;
    if (command.format && !isValueFormat(*command.format)) {
        co_return failed(
            Error{fmt::format("/{} is not a format. Use one of x d u o t a c f s z.", *command.format)});
    }
    const auto stopped = call.ranks & engine.table.in(RankState::Stopped);
    std::optional<Answers> values;
    if (stopped == call.ranks && !command.format) {
        values = knownValue(command.expression, stopped, engine.table.worldSize(), engine.hosts,
                            engine.options.mostValues);
    }
    const auto history = command.history ? std::optional(++engine.lastHistory) : std::nullopt;
    if (!values || history) { // the ranks keep the history, so they hear even of a value that is known here
        const wire::Query query = wire::query::Evaluate{.expression = command.expression,
                                                        .format = command.format,
                                                        .calls = command.calls,
                                                        .history = history};
        auto findings = co_await askStopped(call, query, engine.options.mostValues);
        values = values ? std::move(values) : std::move(findings.groups);
    }
    auto result = co_await withAdvice(call, std::move(*values));
    result.history = history;
    co_return result;
}

Task<CommandResult> execute(Call call, command::Assert command) {
    const wire::Query query = wire::query::Evaluate{
        .expression = command.expression, .calls = true, .want = wire::query::Want::Truth};
    auto result = fromGroups((co_await askStopped(call, query)).groups);
    RankSet failing;
    RankSet untrue;
    for (const auto& [ranks, answer] : *result.groups) {
        failing |= answer.value == "true" ? RankSet() : ranks;
        untrue |= answer.value == "false" ? ranks : RankSet();
    }
    if (!failing.empty()) {
        result.ok = false;
        result.error = fmt::format("Assertion failed on {}: {}", failing.describe(), command.expression);
    }
    if (!untrue.empty()) {
        result.variables = co_await valuesOf(call.engine, untrue, syntax::operandsOf(command.expression));
    }
    co_return result;
}

Task<CommandResult> execute(Call call, command::Locals command) {
    auto findings = co_await askStopped(call, command, call.engine.options.mostValues);
    auto result = fromGroups(std::move(findings.groups));
    if (result.ok && findings.variables.empty()) {
        result.message = command.scope == command::Scope::Arguments ? "No arguments." : "No locals.";
    }
    result.variables = std::move(findings.variables);
    co_return result;
}

Task<CommandResult> execute(Call call, command::Display command) {
    Engine& engine = call.engine;
    // A watch is for every rank, so clients hear of all that can be read.
    const auto stopped = engine.table.in(RankState::Stopped);
    if (!command.expression) {
        co_await engine.watches.show(stopped);
        co_return CommandResult();
    }
    if (const auto format = parseMemoryFormat(command.format.value_or("")); !format || command.format == "") {
        co_return failed(format ? Error{"A format follows the /, as in `display/x n`."} : format.error());
    }
    const auto number = engine.watches.add(*command.expression, command.format);
    engine.announceSettings();
    const auto values = co_await engine.watches.showOne(number, stopped);
    CommandResult result;
    if (!fromGroups(values).ok) {
        result.message = fmt::format("Watch {0} has no value here, and is tried again at every stop. "
                                     "`undisplay {0}` removes it.",
                                     number.value);
    }
    co_return result;
}

Task<CommandResult> execute(Call call, command::Undisplay command) {
    const auto removed = call.engine.watches.remove(command.watches);
    call.engine.announceSettings();
    co_return outcomeOf(removed);
}

} // namespace rankdbg::session::commands
