#include "session/commands/commands.hpp"

#include "base/durations.hpp"
#include <fmt/core.h>

namespace rankdbg::session::commands {
namespace {

// Waits for the ranks to stop, or with `untilHit` for one of them to hit a breakpoint. A `brief` wait
// gives a user the prompt back after a moment. Adds who still runs to the response.
Task<> await(Call call, bool untilHit, bool brief, Response<reply::Waited>& response) {
    Engine& engine = call.engine;
    const auto running = [&] { return call.ranks & engine.table.in(RankState::Running); };
    // A rank that is still in an earlier step stops by itself, and the others may then wait for it for ever.
    const auto stepping = call.ranks & engine.control.aboutToStop();
    const auto hit = [&] {
        return engine.control.hit().intersects(call.ranks) ||
               stepping.intersects(engine.table.in(RankState::Stopped));
    };
    const auto done = [&] {
        return engine.control.settled() &&
               (running().empty() || engine.hangs.endsWait() || (untilHit && hit()));
    };
    brief = brief && !engine.options.batch;
    const auto limit = brief ? call.limit.within(durations::briefWait) : call.nextWait();
    const auto end = co_await engine.waiter.until(done, limit);
    // What explains a time-out needs time of its own.
    const auto afterwards = call.limit.withoutDeadline();
    co_await engine.waiter.until([&] { return engine.control.settled(); }, afterwards);
    if (running().empty()) {
        co_return;
    }
    response.reply.running = running();
    if (end == WaitEnd::TimedOut && !brief) {
        engine.timedOut = true;
        const std::chrono::duration<double> allowed = call.timeout ? *call.timeout : *engine.options.timeout;
        response.error = {fmt::format("Timed out after {:g} s.", allowed.count()), ErrorKind::TimedOut};
        if (engine.options.recordCalls && !engine.hangs.endsWait()) {
            co_await engine.hangs.explain(afterwards);
        }
    }
    if (engine.hangs.endsWait()) {
        response.error = response.error.value_or(Error{"The job is in a deadlock.", ErrorKind::Deadlock});
        response.reply.running.reset();
        response.reply.groups = co_await engine.hangs.stopDeadlocked(afterwards);
    }
    response.ok = response.ok && !response.error;
}

} // namespace

Execution<command::Resume> execute(Call call, command::Resume command) {
    Engine& engine = call.engine;
    if (command.location && (command.motion == Motion::Until || command.motion == Motion::Advance)) {
        const auto location = co_await resolveLocation(call, command.location);
        if (!location) {
            co_return fail(location.error());
        }
        command.location = *location;
        command.motion = Motion::Until; // with a location the two are the same
    } else if (command.motion == Motion::Advance) {
        co_return fail(ErrorKind::Invalid, "`advance` needs a location.");
    } else if (command.location || command.count < 1) {
        co_return fail(ErrorKind::Invalid,
                       "Only `until` and `advance` take a location, and a count starts at 1.");
    }
    std::optional<std::string> suppressed;
    if (std::exchange(command.suppress, false)) {
        const command::Suppress present;
        const auto done = co_await execute(call, present);
        if (!done) {
            co_return fail(done.error());
        }
        suppressed = done->message;
    }
    engine.listed.reset();
    const bool continuing = command.motion == Motion::Continue;
    const auto stopped = call.stopped();
    const auto running = call.ranks & engine.table.in(RankState::Running);
    if (stopped.empty() && (running.empty() || !continuing)) {
        co_return Response<reply::Waited>{{asAnswers<Backtrace>(engine.table.explainNotStopped(call.ranks))},
                                          false};
    }
    Groups<Error> refused;
    if (!stopped.empty()) {
        refused = co_await engine.control.resume(stopped, command, call.limit);
    }
    const auto moving = call.on((continuing ? stopped | running : stopped) - ranksOf(refused));
    Response<reply::Waited> response{.ok = !moving.ranks.empty()};
    response.message = suppressed;
    for (auto& group : engine.table.explainNotStopped(continuing ? RankSet() : running)) {
        refused.push_back(std::move(group));
    }
    if (!refused.empty()) {
        response.reply.groups = asAnswers<Backtrace>(refused);
    }
    if (response.ok && !command.background) {
        co_await await(moving, continuing, !continuing, response);
    }
    co_return response;
}

Execution<command::Interrupt> execute(Call call, command::Interrupt command) {
    Response<reply::Waited> response;
    call.engine.hangs.forget();
    call.engine.control.interrupt(call.ranks);
    if (!command.background) {
        co_await await(call, false, true, response);
    }
    co_return response;
}

Execution<command::Wait> execute(Call call, command::Wait /*command*/) {
    Response<reply::Waited> response;
    co_await await(call, false, false, response);
    co_return response;
}

} // namespace rankdbg::session::commands
