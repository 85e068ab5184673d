#include "session/commands/commands.hpp"

#include <fmt/core.h>

namespace rankdbg::session::commands {
namespace {

using namespace std::chrono_literals;

// Waits for the ranks to stop, or with `untilHit` for one of them to hit a breakpoint. A `brief` wait
// gives a user the prompt back after a moment. Adds who still runs to the result.
Task<> await(Call call, bool untilHit, bool brief, CommandResult& result) {
    Engine& engine = call.engine;
    const auto running = [&] { return call.ranks & engine.table.in(RankState::Running); };
    const auto done = [&] {
        return engine.control.settled() && (running().empty() || engine.hangs.endsWait() ||
                                            (untilHit && engine.control.hit().intersects(call.ranks)));
    };
    brief = brief && !engine.options.batch;
    const auto limit = brief ? std::optional<io::Duration>(2s) : engine.options.timeout;
    const auto end = co_await engine.waiter.untilOrAbandoned(done, limit);
    co_await engine.waiter.untilOrAbandoned([&] { return engine.control.settled(); });
    if (running().empty()) {
        co_return;
    }
    result.running = running();
    if (end == WaitEnd::TimedOut && !brief) {
        engine.timedOut = true;
        result.ok = false;
        result.error = fmt::format("Timed out after {:g} s.", static_cast<double>(limit->count()) / 1000);
    }
    co_await engine.hangs.explainWait(result, end == WaitEnd::TimedOut && !brief);
}

} // namespace

Task<CommandResult> execute(Call call, command::Resume command) {
    Engine& engine = call.engine;
    if (command.location && (command.motion == Motion::Until || command.motion == Motion::Advance)) {
        const auto location = co_await resolveLocation(call, command.location);
        if (!location) {
            co_return failed(location.error());
        }
        command.location = *location;
        command.motion = Motion::Until; // with a location the two are the same
    } else if (command.motion == Motion::Advance) {
        co_return failed(Error{"`advance` needs a location."});
    } else if (command.location || command.count < 1) {
        co_return failed(Error{"Only `until` and `advance` take a location, and a count starts at 1."});
    }
    engine.listed.reset();
    const bool continuing = command.motion == Motion::Continue;
    const auto stopped = call.ranks & engine.table.in(RankState::Stopped);
    const auto running = call.ranks & engine.table.in(RankState::Running);
    if (stopped.empty() && (running.empty() || !continuing)) {
        co_return fromGroups(engine.table.explainNotStopped(call.ranks));
    }
    Answers refused;
    if (!stopped.empty()) {
        refused = co_await engine.control.resume(stopped, command);
    }
    const Call moving{engine, (continuing ? stopped | running : stopped) - ranksOf(refused)};
    CommandResult result{.ok = !moving.ranks.empty()};
    for (auto& group : engine.table.explainNotStopped(continuing ? RankSet() : running)) {
        refused.push_back(std::move(group));
    }
    if (!refused.empty()) {
        result.groups = std::move(refused);
    }
    if (result.ok && !command.background) {
        co_await await(moving, continuing, !continuing, result);
    }
    co_return result;
}

Task<CommandResult> execute(Call call, command::Interrupt command) {
    CommandResult result;
    call.engine.hangs.forget();
    call.engine.control.interrupt(call.ranks);
    if (!command.background) {
        co_await await(call, false, true, result);
    }
    co_return result;
}

Task<CommandResult> execute(Call call, command::Wait /*command*/) {
    CommandResult result;
    co_await await(call, false, false, result);
    co_return result;
}

} // namespace rankdbg::session::commands
