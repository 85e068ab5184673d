#include "cli/script/interpreter.hpp"

#include "cli/script/saved_commands.hpp"
#include "syntax/commands/command_parser.hpp"

#include <fmt/core.h>

namespace rankdbg::cli::script {
namespace {

using event::CommandResult;

template <class Kind>
const Kind* as(const Result<Request>& request) {
    return request ? std::get_if<Kind>(&request->command) : nullptr;
}

CommandResult plainResult(const Result<>& outcome) {
    return outcome ? CommandResult() : resultOf(outcome.error());
}

Traits traitsOfParsed(const Result<Request>& request) {
    return request ? traitsOf(request->command) : Traits();
}

bool hasRestart(const Script& script) {
    bool found = false;
    forEach(script,
            [&](const Statement& one) { found = found || as<command::Restart>(parseCommand(one.text)); });
    return found;
}

} // namespace

Task<> Interpreter::run(Script script, bool scripted) {
    if (scripted) {
        forEach(script, [this](const Statement& statement) {
            if (statement.origin && as<command::Assert>(parseCommand(statement.text))) {
                target_.check(statement.text, statement.origin, nullptr);
            }
        });
    }
    ++active_;
    Scope scope{scripted};
    co_await runBlock(script, scope);
    --active_;
    serveWhileIdle();
}

Task<CommandResult> Interpreter::answer(Statement statement) {
    ++active_;
    Scope scope;
    auto result = co_await perform(statement, scope);
    result.command = statement.text;
    --active_;
    serveWhileIdle();
    co_return result;
}

bool Interpreter::mustLeave(const Scope& scope) const {
    return listener_.ending() || scope.continued ||
           (scope.loop && (scope.loop->troubles != mishaps_.troubles ||
                           (scope.loop->ends != mishaps_.ends && !scope.restarts)));
}

Task<> Interpreter::runBlock(const Script& block, Scope& scope) {
    for (const auto& statement : block) {
        if (mustLeave(scope)) {
            co_return;
        }
        auto result = co_await perform(statement, scope);
        conclude(statement, std::move(result), scope);
        const auto request = parseCommand(statement.text);
        const auto* resume = as<command::Resume>(request);
        const bool waited = resume != nullptr ? !resume->background : as<command::Wait>(request) != nullptr;
        co_await serveHits(!waited, as<command::Interrupt>(request) == nullptr);
    }
}

void Interpreter::conclude(const Statement& statement, CommandResult result, const Scope& scope) {
    result.command = statement.text;
    if (result.error) {
        result.error = statement.located(*result.error);
    }
    const auto request = parseCommand(statement.text);
    if (scope.scripted && !listener_.ending()) {
        failed_ = failed_ || !result.ok;
        // A wait that failed is the job's failure, which a report tells by itself.
        const bool waited = traitsOfParsed(request).waits;
        if (as<command::Assert>(request) != nullptr || (!result.ok && !(waited && result.error))) {
            target_.check(statement.text, statement.origin, &result);
        }
    }
    listener_.onResult(result);
}

Task<CommandResult> Interpreter::perform(const Statement& statement, Scope& scope) {
    CommandResult result;
    switch (statement.kind) {
    case Kind::Echo:
        result.message = statement.argument.empty() ? "\n" : statement.argument;
        break;
    case Kind::Snapshot: {
        const auto said = co_await target_.snapshot(statement.argument);
        result = plainResult(said.map([](const auto&) {}));
        result.message = said && !said->empty() ? std::optional(*said) : std::nullopt;
        break;
    }
    case Kind::Sleep:
        co_await sleep(*statement.time);
        break;
    case Kind::Timeout:
        target_.setTimeout(statement.time);
        break;
    case Kind::Source:
        co_await runBlock(statement.body, scope);
        break;
    case Kind::Repeat:
    case Kind::While:
        co_return co_await runLoop(statement, scope);
    case Kind::If:
        co_return co_await runBranch(statement, scope);
    case Kind::Commands:
        co_return plainResult(actions_.attach(statement.breakpoints, {statement.body, scope.scripted}));
    default:
        auto request = parseCommand(statement.text);
        const auto* resume = as<command::Resume>(request);
        if (scope.hit && resume != nullptr && resume->motion == Motion::Continue && !request->ranks) {
            scope.continued = true;
            break;
        }
        if (scope.hit && request && !request->ranks) {
            request->ranks = scope.hit->toString();
        }
        co_return co_await runCommand(std::move(request), statement.text);
    }
    co_return result;
}

Task<CommandResult> Interpreter::runCommand(Result<Request> request, std::string text) {
    auto result = co_await target_.execute(request, std::move(text));
    if (request) {
        target_.commandEnded(*request, result);
    }
    if (const auto* save = as<command::SaveBreakpoints>(request); save != nullptr && result.ok) {
        if (const auto added = addCommands(save->file, actions_.bodies()); !added) {
            auto failed = resultOf(Error{added.error().message, ErrorKind::File});
            failed.command = result.command;
            result = failed;
        }
    }
    if (as<command::Break>(request) != nullptr || as<command::BreakMatching>(request) != nullptr) {
        actions_.noteSet(result);
    }
    const bool moves = traitsOfParsed(request).waits || traitsOfParsed(request).resumes;
    mishaps_.troubles += moves && !result.ok ? 1 : 0;
    co_return result;
}

Task<CommandResult> Interpreter::runLoop(const Statement& loop, Scope& scope) {
    Scope inner = scope;
    inner.loop = mishaps_;
    inner.restarts = scope.restarts || hasRestart(loop.body);
    Result<bool> goOn = true;
    for (int round = 0; !mustLeave(inner); ++round) {
        goOn = round < loop.count;
        if (loop.kind == Kind::While) {
            goOn = co_await holds(loop, inner);
        }
        if (!goOn.value_or(false)) {
            break;
        }
        co_await runBlock(loop.body, inner);
        co_await loop_.sleep({}); // a body that never waits must not shut out signals
    }
    scope.continued = inner.continued;
    co_return plainResult(goOn.map([](bool) {}));
}

Task<CommandResult> Interpreter::runBranch(const Statement& branch, Scope& scope) {
    const auto truth = co_await holds(branch, scope);
    if (truth && (*truth || branch.otherwise)) {
        const Script& chosen = *truth ? branch.body : *branch.otherwise;
        co_await runBlock(chosen, scope);
    }
    co_return plainResult(truth.map([](bool) {}));
}

// Ranks that have exited have no say, and without any other it is false.
Task<Result<bool>> Interpreter::holds(const Statement& statement, const Scope& scope) {
    const auto ranks = scope.hit.value_or(target_.focus()) - ranksIn(RankState::Exited);
    if (ranks.empty()) {
        co_return false;
    }
    const Request request{command::Assert{statement.argument}, ranks.toString()};
    const auto result = co_await target_.execute(request, statement.text);
    const auto* assertion = result.as<reply::Assertion>();
    if (assertion == nullptr) {
        co_return fail(result.errorKind.value_or(ErrorKind::Failed), result.error.value_or(""));
    }
    RankSet agreeing;
    for (const auto& [those, answer] : assertion->groups) {
        if (!answer) {
            co_return fail(answer.error().kind, fmt::format("Cannot test {} on {}: {}", statement.argument,
                                                            those.describe(), answer.error().message));
        }
        agreeing |= answer->value == "true" ? those : RankSet();
    }
    co_return statement.any ? !agreeing.empty() : agreeing == ranks;
}

Task<> Interpreter::sleep(io::Duration time) {
    io::Timer timer(loop_);
    timer.start(time, [this] { wake(); });
    Scope scope;
    scope.loop = mishaps_;
    while (timer.active() && !mustLeave(scope)) {
        co_await sleepers_.emplace_back().task();
        co_await serveHits(true);
    }
}

void Interpreter::wake() {
    for (const auto& sleeper : std::exchange(sleepers_, {})) {
        loop_.post([sleeper] { sleeper.resolve(); });
    }
}

void Interpreter::breakOff() {
    ++mishaps_.troubles;
    wake();
}

RankSet Interpreter::ranksIn(RankState state) const {
    auto status = target_.standing().status;
    std::erase_if(status, [&](const auto& group) { return group.value.state != state; });
    return ranksOf(status);
}

void Interpreter::observe(const Event& event) {
    actions_.observe(event);
    if (const auto* stopped = std::get_if<event::Stopped>(&event)) {
        mishaps_.troubles += stopped->stop.failure() ? 1 : 0;
        wake();
        loop_.post([this] { serveWhileIdle(); }); // once the rest of this stop has been told
    } else if (const auto* exited = std::get_if<event::Exited>(&event)) {
        mishaps_.troubles += exited->exit.clean() ? 0 : 1;
        mishaps_.ends += (ranksIn(RankState::Running) | ranksIn(RankState::Stopped)).empty() ? 1 : 0;
        wake();
    } else if (std::holds_alternative<event::Lost>(event)) {
        breakOff();
    }
}

Task<> Interpreter::serveWhileIdle() {
    if (active_ == 0) {
        ++active_;
        co_await serveHits(true);
        --active_;
    }
}

// The job goes on only if every hit's commands came to a `continue`. It is resumed from here and not from
// inside them, so that a million hits do not nest.
Task<> Interpreter::serveHits(bool background, bool mayContinue) {
    if (std::exchange(serving_, true)) {
        co_return;
    }
    const auto troubles = mishaps_.troubles;
    for (auto stop = actions_.takeArrivals(); !stop.hits.empty() && !listener_.ending();
         stop = actions_.takeArrivals()) {
        bool goOn = mayContinue && !stop.crashed;
        auto ranks = stop.interrupted;
        Scope scope;
        for (const auto& [number, those] : stop.hits) {
            const auto attached = actions_.of(number);
            scope = {attached.scripted, those};
            co_await runBlock(attached.body, scope);
            goOn = goOn && scope.continued;
            ranks |= those;
        }
        if (goOn && troubles == mishaps_.troubles && !actions_.anyHit() && !listener_.ending()) {
            ranks |= ranksIn(RankState::Running) & target_.focus();
            const Request request{command::Resume{.background = background}, ranks.toString()};
            const Statement statement{.text = "continue"};
            auto result = co_await runCommand(request, statement.text);
            // The `continue` of the commands has had its result.
            if (!result.ok) {
                conclude(statement, std::move(result), scope);
            }
        }
    }
    serving_ = false;
}

} // namespace rankdbg::cli::script
