#include "session/session.hpp"

#include "session/commands/commands.hpp"
#include "session/control/failures.hpp"
#include "session/request_limits.hpp"
#include "session/snapshot/snapshot_taker.hpp"

#include <fmt/core.h>

namespace rankdbg::session {
namespace {

bool endsJob(const Result<Request>& request) {
    const auto* quit = request ? std::get_if<command::Quit>(&request->command) : nullptr;
    return quit != nullptr && !quit->detach;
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
    if (request && request->overtake) {
        return carryOutAtOnce(std::move(*request), std::move(text));
    }
    auto result = queue_.emplace_back(Queued{std::move(request), std::move(text)}).result.task();
    cancelOvertaken();
    engine_->waiter.notify(); // a `quit` ends the wait for the job's start
    if (!std::exchange(working_, true)) {
        engine_->loop.post([this] { work(); }); // so that results reach their awaiters in order
    }
    return result;
}

Task<event::CommandResult> Session::carryOutAtOnce(Request request, std::string text) {
    auto result =
        resultOf(Error{R"(That request needs the ranks, so it cannot "overtake".)", ErrorKind::Invalid});
    if (traitsOf(request.command).mayOvertake) {
        const commands::Call call{*engine_};
        result = co_await commands::dispatch(call, request.command);
    }
    result.command = std::move(text);
    co_return result;
}

void Session::breakOff() {
    if (!queue_.empty()) {
        brokenOff_ = true;
        engine_->waiter.cancel(queue_.front().cancellation);
        engine_->waiter.cancelBackground();
    }
}

// A `continue` must not hold up the `interrupt` or `quit` that comes right behind it.
void Session::cancelOvertaken() {
    if (queue_.size() < 2 || !queue_[0].request || !queue_[1].request) {
        return;
    }
    const auto first = traitsOf(queue_[0].request->command);
    if (first.waits ? traitsOf(queue_[1].request->command).endsWait
                    : first.resumes && endsJob(queue_[1].request)) {
        engine_->waiter.cancel(queue_[0].cancellation);
    }
}

// After Ctrl-C has had its effect, and for each new request.
void Session::renewCancellations() {
    if (engine_->phase() == Phase::Closing) {
        return;
    }
    engine_->waiter.renewBackground();
    if (std::exchange(brokenOff_, false) && !queue_.empty()) {
        queue_.front().cancellation = {};
    }
    cancelOvertaken();
}

Task<> Session::work() {
    while (!queue_.empty()) {
        Queued& current = queue_.front();
        event::CommandResult result;
        if (current.request) {
            result = co_await carryOut(*current.request, current.cancellation);
        } else {
            result = resultOf(asInvalid(current.request.error()));
        }
        engine_->sources.presentAll(result);
        result.command = std::move(current.text);
        const auto promise = current.result;
        queue_.pop_front();
        renewCancellations();
        promise.resolve(std::move(result));
    }
    working_ = false;
    engine_->waiter.notify(); // close() waits for the queue to be empty
}

Task<Result<>> Session::quit(command::Quit how, WaitLimit limit) {
    Engine& engine = *engine_;
    if (how.detach && engine.options.hosted) {
        co_return fail(ErrorKind::Invalid, "With --inside the job cannot outlive its session. Use `quit`.");
    }
    detach_ = how.detach;
    if (detach_) {
        co_await engine.waiter.until([&] { return engine.phase() != Phase::Starting; }, limit);
    }
    detach_ = detach_ && engine.phase() == Phase::Ready;
    quit_ = true;
    co_return Result<>();
}

// An error unless the job can take the command now.
Task<Result<>> Session::awaitJob(Command command, WaitLimit limit) {
    Engine& engine = *engine_;
    const auto traits = traitsOf(command);
    if (engine.options.browse) {
        co_return traits.needsJob && !traits.mayOvertake
            ? fail(ErrorKind::NotStarted,
                   "With --browse there is no job. Only the program's files can be read.")
            : Result<>();
    }
    if (traits.needsJob) {
        const auto quitQueued = [this] {
            return std::ranges::any_of(queue_, [](const Queued& next) { return endsJob(next.request); });
        };
        // A request that only gives way to the next one must still be carried out.
        WaitLimit untilAttached;
        untilAttached.deadline = limit.deadline;
        co_await engine.waiter.until(
            [&] { return engine.phase() != Phase::Starting || brokenOff_ || quitQueued(); }, untilAttached);
        // Otherwise `continue` could resume a rank whose stop nobody has heard of.
        const bool urgent = std::holds_alternative<command::Interrupt>(command);
        const auto end = co_await engine.waiter.until(
            [&] {
                return engine.phase() != Phase::Ready ||
                       (snapshotsWanted_ == 0 && (engine.control.settled() || urgent));
            },
            limit);
        if (end == WaitEnd::TimedOut) {
            co_return fail(ErrorKind::TimedOut, "Timed out while the latest stop was still being reported.");
        }
    }
    if (quit_ || (traits.needsJob && engine.phase() == Phase::Closing)) {
        co_return fail(ErrorKind::Cancelled, "The session has ended.");
    }
    if (traits.needsJob && engine.phase() != Phase::Ready) {
        co_return fail(ErrorKind::NotStarted, "The job has not started.");
    }
    if (traits.needsProcesses && !engine.options.cores.empty()) {
        co_return fail(
            ErrorKind::ReadOnly,
            "Core files can be looked at, but not run or changed. Try `where`, `print` or `compare`.");
    }
    co_return Result<>();
}

Task<event::CommandResult> Session::carryOut(Request request, Cancellation cancellation) {
    Engine& engine = *engine_;
    std::optional<io::Duration> timeout;
    if (request.timeout) {
        timeout = std::chrono::ceil<io::Duration>(std::chrono::duration<double>(*request.timeout));
    }
    const auto limit = WaitLimit{cancellation}.within(timeout);
    if (const auto* how = std::get_if<command::Quit>(&request.command)) {
        co_return resultOf(commands::outcomeOf(co_await quit(*how, limit)));
    }
    auto possible = checkLimits(request.command);
    if (possible) {
        possible = co_await awaitJob(request.command, limit);
    }
    const auto ranks = possible.and_then(
        [&] { return request.ranks ? engine.names.resolve(*request.ranks) : engine.names.focus(); });
    if (!ranks) {
        co_return resultOf(ranks.error());
    }
    commands::Call call{engine, *ranks, request.ranks.has_value(), request.at, limit, timeout};
    const bool occupies = !traitsOf(request.command).waits && !std::exchange(occupied_, true);
    auto result = co_await commands::dispatch(call, request.command);
    if (occupies) {
        occupied_ = false;
        engine.waiter.notify();
    }
    if (!call.late->empty()) {
        engine.timedOut = true;
        result.ok = false;
        result.error = fmt::format("Timed out before all of {} had answered, so the answer is partial.",
                                   call.late->describe());
        result.errorKind = ErrorKind::TimedOut;
    }
    auto* waited = std::get_if<reply::Waited>(&result.reply);
    if (brokenOff_ && waited != nullptr && waited->running && engine.phase() == Phase::Ready) {
        renewCancellations();
        call.limit = {queue_.front().cancellation};
        const command::Interrupt interrupt;
        waited->running = (co_await commands::execute(call, interrupt))->reply.running;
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
        engine.sources.presentAll(*taken);
        occupied_ = false;
    }
    --snapshotsWanted_;
    engine.waiter.notify();
    co_return taken;
}

Standing Session::standing() const {
    Standing now{engine_->table.status(engine_->table.all()), groupFailures(engine_->table, engine_->hosts),
                 engine_->findings.all(), engine_->findings.limits()};
    engine_->sources.presentAll(now.findings);
    engine_->sources.presentAll(now.status);
    engine_->sources.presentAll(now.failures);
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
        const auto end =
            co_await engine.waiter.until([&] { return !engine.launcherRuns(); },
                                         engine.waiter.background().within(engine.options.timeout));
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
    const auto outcome = engine.phase() == Phase::Failed             ? Outcome::NotStarted
                         : engine.timedOut || engine.killedAtLimit() ? Outcome::TimedOut
                         : engine.programFailed()                    ? Outcome::ProgramFailed
                                                                     : Outcome::Fine;
    auto closing = engine.close(detach_);
    co_await engine.waiter.until([&] { return engine.phase() == Phase::Closing; });
    engine.waiter.cancelBackground();
    engine.browser.close();
    for (const auto& queued : queue_) {
        engine.waiter.cancel(queued.cancellation);
    }
    const bool gone = co_await closing;
    co_await engine.waiter.until([this] { return queue_.empty(); });
    co_await engine.loop.sleep(io::Duration()); // so that all that waits for the close runs to its end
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
