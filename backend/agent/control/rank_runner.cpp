#include "agent/control/rank_runner.hpp"

#include "base/durations.hpp"

namespace rankdbg::agent {

bool RankRunner::enter(RunState to) {
    if (!isLegal(state_, to)) {
        return false;
    }
    state_ = to;
    return true;
}

void RankRunner::runToFirstStop() {
    if (state_ == RunState::Starting) {
        drive({});
    }
}

bool RankRunner::resume(Run run) {
    if (!enter(RunState::Running)) {
        return false;
    }
    drive(std::move(run));
    return true;
}

void RankRunner::interrupt() {
    if (enter(RunState::Interrupting) || state_ == RunState::RunByGdb) {
        threads_.wake();
    }
}

bool RankRunner::end(RunState state) {
    if (!hasEnded(state) || !enter(state)) {
        return false;
    }
    threads_.close();
    return true;
}

Task<> RankRunner::untilStopped() {
    if (rankStateOf(state_) == RankState::Running) {
        co_await stopWaiters_.emplace_back().task();
    }
}

Task<> RankRunner::drive(Run run) {
    auto stop = co_await runUntilStop(run);
    enter(RunState::Halting);
    co_await threads_.haltAll();
    // A thread that hit a breakpoint just as we interrupted has stopped for that.
    while (auto halt = stop ? std::nullopt : threads_.takeHalt()) {
        stop = co_await delegate_.classify(*halt);
    }
    threads_.dropRoutineHalts();
    if (run.onEnd) {
        run.onEnd();
    }
    report(stop.value_or(Stop{}));
}

// Nothing if the rank is interrupted, or ends.
Task<std::optional<Stop>> RankRunner::runUntilStop(Run run) {
    // Most steps are over at once, and leave the other threads where they are. One that takes longer may
    // be waiting for them, as at an OpenMP barrier.
    io::Timer alone(loop_);
    if (run.step) {
        alone.start(run.alone, [this] { threads_.wake(); });
    }
    std::optional<mi::Halt> stepHalt;
    std::optional<Stop> stop;
    while (!stop && (state_ == RunState::Running || state_ == RunState::Starting)) {
        if (run.step && !threads_.has(run.thread)) { // the thread has ended, so the rank continues
            run.step.reset();
            alone.cancel();
        }
        if (auto halt = threads_.takeHalt(alone.active() ? std::optional(run.thread) : std::nullopt)) {
            stepHalt = halt->thread == run.thread ? halt : stepHalt;
            stop = co_await delegate_.classify(*halt);
        } else if (const auto refusal = threads_.takeRefusal()) {
            stop = Stop{.note = "GDB cannot run this rank: " + refusal->message};
        } else if (run.step && threads_.isHalted(run.thread)) {
            auto moving = moveStep(run, std::exchange(stepHalt, std::nullopt));
            stop = co_await moving;
        } else {
            if (!alone.active()) {
                delegate_.threadsMove();
                threads_.continueHalted();
            }
            co_await threads_.changed();
        }
    }
    co_return stop;
}

Task<std::optional<Stop>> RankRunner::moveStep(Run run, std::optional<mi::Halt> halt) {
    const auto next = co_await run.step->advance(halt);
    if (const auto* stop = std::get_if<Stop>(&next)) {
        co_return *stop;
    }
    delegate_.threadsMove();
    if (const auto& move = std::get<StepMove>(next); threads_.isHalted(run.thread)) {
        threads_.move({run.thread, move.frame}, move.move, move.to);
    }
    co_return std::nullopt;
}

void RankRunner::threadResumed(mi::ThreadId thread) {
    if ((state_ == RunState::Stopped || state_ == RunState::RunByGdb) && threads_.isHalted(thread)) {
        threads_.started(thread);
        if (enter(RunState::RunByGdb)) {
            followGdb(thread);
        }
    }
}

// The thread gets a moment to stop by itself.
Task<> RankRunner::followGdb(mi::ThreadId thread) {
    delegate_.threadsMove();
    io::Timer patience(loop_);
    patience.start(durations::runByGdb, [this] { threads_.wake(); });
    co_await threads_.changed();
    patience.cancel();
    Stop stop{.reason = threads_.isHalted(thread) ? StopReason::Step : StopReason::Interrupt};
    co_await threads_.haltAll();
    enter(RunState::Halting);
    while (const auto halt = threads_.takeHalt()) {
        stop = (co_await delegate_.classify(*halt)).value_or(stop);
    }
    report(stop);
}

Task<> RankRunner::report(Stop stop) {
    if (!hasEnded(state_)) {
        stop = co_await delegate_.locate(stop);
    }
    if (enter(RunState::Stopped)) {
        delegate_.stopped(std::move(stop));
    }
    for (const auto& waiter : std::exchange(stopWaiters_, {})) {
        waiter.resolve();
    }
}

} // namespace rankdbg::agent
