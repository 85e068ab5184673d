// The commands that are attached to breakpoints.

#include "cli/script/interpreter.hpp"

#include <fmt/core.h>

namespace rankdbg::cli::script {

Result<> Interpreter::attach(const Statement& statement, const Scope& scope) {
    auto numbers = statement.breakpoints;
    if (numbers.empty() && !lastBreakpoint_) {
        return fail("`commands` has no breakpoint: the last one was not set. Give its number.");
    }
    if (numbers.empty()) {
        numbers.push_back(*lastBreakpoint_);
    }
    for (const auto number : numbers) {
        const auto found = std::ranges::find(breakpoints_, number, &BreakpointInfo::number);
        if (found == breakpoints_.end()) {
            return fail(
                fmt::format("There is no breakpoint {}. `info breakpoints` lists them.", number.value));
        }
        if (found->kind == BreakpointKind::Trace) {
            return fail(
                fmt::format("Trace {} stops no rank, so it can run no commands. Use `break`.", number.value));
        }
        attached_[number] = {statement.body, scope.scripted};
    }
    return {};
}

void Interpreter::observe(const Event& event) {
    if (const auto* list = std::get_if<event::Breakpoints>(&event)) {
        breakpoints_ = list->breakpoints;
    } else if (const auto* running = std::get_if<event::Running>(&event)) {
        for (auto& [number, ranks] : arrivals_.hits) {
            ranks -= running->ranks;
        }
        std::erase_if(arrivals_.hits, [](const auto& hit) { return hit.second.empty(); });
        arrivals_.interrupted -= running->ranks;
    } else if (const auto* stopped = std::get_if<event::Stopped>(&event)) {
        if (stopped->stop.failure()) {
            arrivals_.crashed = true;
            ++mishaps_.troubles;
        } else if (stopped->stop.breakpoint) {
            arrivals_.hits[*stopped->stop.breakpoint] |= stopped->ranks;
        } else if (stopped->stop.reason == StopReason::Interrupt) {
            arrivals_.interrupted |= stopped->ranks;
        }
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
    for (auto stop = std::exchange(arrivals_, {}); !stop.hits.empty() && !listener_.ending();
         stop = std::exchange(arrivals_, {})) {
        bool goOn = mayContinue && !stop.crashed;
        auto ranks = stop.interrupted;
        Scope scope;
        for (const auto& [number, those] : stop.hits) {
            const auto attached = attached_.contains(number) ? attached_.at(number) : Attached();
            scope = {attached.scripted, those};
            co_await runBlock(attached.body, scope);
            goOn = goOn && scope.continued;
            ranks |= those;
        }
        if (goOn && troubles == mishaps_.troubles && arrivals_.hits.empty() && !listener_.ending()) {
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
