#include "session/session.hpp"

#include "session/commands/commands.hpp"
#include "session/control/failures.hpp"
#include "session/request_limits.hpp"
#include "session/snapshot/snapshot_taker.hpp"

namespace rankdbg::session {
namespace {

template <class... Commands>
bool isAnyOf(const Result<Request>& request) {
    return request && (std::holds_alternative<Commands>(request->command) || ...);
}

bool endsJob(const Result<Request>& request) {
    return isAnyOf<command::Quit>(request) && !std::get<command::Quit>(request->command).detach;
}

bool needsProcesses(const Request& request) {
    using namespace command;
    if (const auto* assign = std::get_if<Assign>(&request.command)) {
        return !assign->expression.starts_with('$'); // a convenience variable is no part of the program
    }
    return isAnyOf<Resume, Break, BreakMatching, CallFunction, Input, Restart>(request);
}

} // namespace

Session::Session(io::Loop& loop, Options options, Emit emit)
    : engine_(std::make_unique<Engine>(loop, std::move(options), std::move(emit))) {}

Session::~Session() = default;

Task<bool> Session::start() {
    engine_->start();
    co_await engine_->waiter.until([this] { return engine_->phase() != Phase::Starting; });
    co_return engine_->phase() == Phase::Ready;
}

Task<event::CommandResult> Session::execute(Result<Request> request, std::string text) {
    auto result = queue_.emplace_back(Queued{std::move(request), std::move(text)}).result.task();
    updateAbandoned();
    if (!std::exchange(working_, true)) {
        engine_->loop.post([this] { work(); }); // so that results reach their awaiters in order
    }
    return result;
}

void Session::breakOff() {
    brokenOff_ = !queue_.empty();
    updateAbandoned();
}

// A `continue` must not hold up the `interrupt` or `quit` that comes right behind it.
void Session::updateAbandoned() {
    const bool closing = engine_->phase() == Phase::Closing;
    const bool overtaken =
        queue_.size() > 1 && isAnyOf<command::Resume, command::Wait, command::Restart>(queue_[0].request) &&
        (isAnyOf<command::Restart>(queue_[0].request)
             ? endsJob(queue_[1].request)
             : isAnyOf<command::Interrupt, command::Quit, command::Restart>(queue_[1].request));
    engine_->waiter.setAbandoned(brokenOff_ || closing || overtaken);
}

Task<> Session::work() {
    while (!queue_.empty()) {
        Queued& current = queue_.front();
        event::CommandResult result;
        if (current.request) {
            result = co_await carryOut(*current.request);
        } else {
            result = commands::failed(current.request.error());
        }
        engine_->sources.present(result);
        result.command = std::move(current.text);
        const auto promise = current.result;
        queue_.pop_front();
        brokenOff_ = false;
        updateAbandoned();
        promise.resolve(std::move(result));
    }
    working_ = false;
}

Task<event::CommandResult> Session::carryOut(Request request) {
    Engine& engine = *engine_;
    if (const auto bounded = checkLimits(request.command); !bounded) {
        co_return commands::failed(bounded.error());
    }
    if (isAnyOf<command::Quit>(request)) {
        if (!endsJob(request) && engine.options.hosted) {
            co_return commands::failed(
                Error{"With --inside the job cannot outlive its session. Use `quit`."});
        }
        detach_ = !endsJob(request);
        if (detach_ && engine.phase() == Phase::Starting) {
            co_await engine.waiter.untilOrAbandoned([&] { return engine.phase() != Phase::Starting; });
        }
        detach_ = detach_ && engine.phase() == Phase::Ready;
        quit_ = true;
        co_return event::CommandResult();
    }
    const bool needsJob = !isAnyOf<command::Help, command::ReadSource>(request);
    if (needsJob) {
        const auto quitQueued = [this] {
            return std::ranges::any_of(queue_, [](const Queued& next) { return endsJob(next.request); });
        };
        co_await engine.waiter.until(
            [&] { return engine.phase() != Phase::Starting || brokenOff_ || quitQueued(); });
        // Otherwise `continue` could resume a rank whose stop nobody has heard of.
        co_await engine.waiter.untilOrAbandoned([&] {
            return engine.phase() != Phase::Ready ||
                   (snapshotsWanted_ == 0 &&
                    (engine.control.settled() || isAnyOf<command::Interrupt>(request)));
        });
    }
    if (quit_ || (needsJob && engine.phase() != Phase::Ready)) {
        const bool started = quit_ || engine.phase() == Phase::Closing;
        co_return commands::failed(Error{started ? "The session has ended." : "The job has not started."});
    }
    if (!engine.options.cores.empty() && needsProcesses(request)) {
        co_return commands::failed(Error{"Core files can be looked at, but not run or changed. Try `where`, "
                                         "`print` or `compare`."});
    }
    const auto ranks = request.ranks ? engine.names.resolve(*request.ranks) : engine.names.focus();
    if (!ranks) {
        co_return commands::failed(ranks.error());
    }
    const commands::Call call{engine, *ranks, request.ranks.has_value()};
    const bool occupies =
        !isAnyOf<command::Resume, command::Wait>(request) && !std::exchange(occupied_, true);
    auto running = std::visit([&](auto& command) { return commands::execute(call, std::move(command)); },
                              request.command);
    auto result = co_await running;
    if (occupies) {
        occupied_ = false;
        engine.waiter.notify();
    }
    if (brokenOff_ && result.running && engine.phase() == Phase::Ready) {
        brokenOff_ = false;
        updateAbandoned();
        const command::Interrupt interrupt;
        result.running = (co_await commands::execute(call, interrupt)).running;
    }
    co_return result;
}

Task<std::optional<Snapshot>> Session::snapshot(Occasion occasion, RankSet suspects) {
    Engine& engine = *engine_;
    ++snapshotsWanted_;
    co_await engine.waiter.until([&] { return engine.phase() != Phase::Starting && !occupied_; });
    std::optional<Snapshot> taken;
    if (engine.phase() == Phase::Ready && anyRankLives()) {
        occupied_ = true;
        taken = co_await takeSnapshot(engine, occasion, std::move(suspects));
        engine.sources.present(*taken);
        occupied_ = false;
    }
    --snapshotsWanted_;
    engine.waiter.notify();
    co_return taken;
}

Standing Session::standing() const {
    Standing now{engine_->table.status(engine_->table.all()), groupFailures(engine_->table, engine_->hosts)};
    engine_->sources.present(now.status);
    engine_->sources.present(now.failures);
    return now;
}

void Session::setTimeout(std::optional<io::Duration> timeout) {
    engine_->options.timeout = timeout;
}

void Session::tapLauncher(Emit tap) {
    engine_->launcherTap = std::move(tap);
}

Task<> Session::awaitLauncher() {
    Engine& engine = *engine_;
    if (!detach_ && engine.phase() == Phase::Ready && engine.table.live().empty() &&
        engine.table.in(RankState::Lost).empty()) {
        const auto end = co_await engine.waiter.untilOrAbandoned([&] { return !engine.launcherRuns(); },
                                                                 engine.options.timeout);
        if (end == WaitEnd::TimedOut) {
            engine.timedOut = true;
            engine.emit(event::Notice{Severity::Error, "Timed out: the debugged ranks have exited, but the "
                                                       "launcher has not."});
        }
    }
}

Task<Outcome> Session::close() {
    Engine& engine = *engine_;
    // Before the ranks are ended, which is no crash.
    const auto outcome = engine.phase() == Phase::Failed ? Outcome::NotStarted
                         : engine.timedOut               ? Outcome::TimedOut
                         : engine.programFailed()        ? Outcome::ProgramFailed
                                                         : Outcome::Fine;
    auto closing = engine.close(detach_);
    co_await engine.waiter.until([&] { return engine.phase() == Phase::Closing; });
    updateAbandoned();
    const bool gone = co_await closing;
    co_await engine.waiter.until([this] { return queue_.empty(); });
    co_await engine.loop.sleep(io::Duration(0)); // so that all that waits for the close runs to its end
    co_return gone ? outcome : std::max(outcome, Outcome::CommandFailed);
}

bool Session::over() const {
    return quit_ || engine_->phase() == Phase::Failed;
}

RankSet Session::focus() const {
    return engine_->names.focus();
}

bool Session::anyRankLives() const {
    return !engine_->table.live().empty();
}

} // namespace rankdbg::session
