// A rank's run, from its resume to the stop that the user hears of.

#include "agent/debugged_rank.hpp"

namespace rankdbg::agent {

using namespace std::chrono_literals;

Task<> DebuggedRank::drive(Run run) {
    // Most steps are over at once, and leave the other threads where they are. One that takes longer may
    // be waiting for them, as at an OpenMP barrier.
    io::Timer patience(around_.loop);
    if (run.stepper) {
        run.othersFree = false;
        patience.start(100ms, [&] {
            run.othersFree = true;
            threads_.wake();
        });
    }
    interruptWanted_ = false;
    std::optional<Stop> stop;
    while (!stop && !interruptWanted_ && !threads_.closed()) {
        if (run.stepper && !threads_.has(thread_)) {
            run = {};
        }
        if (auto halt = threads_.takeHalt(run.othersFree ? std::nullopt : std::optional(thread_))) {
            if (halt->thread == thread_) {
                run.lastHalt = halt;
            }
            stop = co_await judge(*halt, run);
        } else if (const auto refusal = threads_.takeRefusal()) {
            stop = Stop{.note = "GDB cannot run this rank: " + refusal->message};
        } else if (run.stepper && threads_.isHalted(thread_)) {
            stop = co_await advance(run);
        } else {
            if (run.othersFree) {
                stack_.reset();
                held_ = false;
                threads_.continueHalted();
            }
            co_await threads_.changed();
        }
    }
    patience.cancel();
    co_await threads_.haltAll();
    // A thread that hit a breakpoint just as we interrupted has stopped for that.
    while (auto halt = stop ? std::nullopt : threads_.takeHalt()) {
        stop = co_await judge(*halt, run);
    }
    threads_.dropRoutineHalts();
    if (run.untilBreakpoint) {
        around_.breakpoints.retire(*run.untilBreakpoint, rank());
    }
    thread_ = thread();
    co_await report(stop.value_or(Stop{}));
}

Task<std::optional<Stop>> DebuggedRank::advance(Run& run) {
    Result<int> depth = stack_ ? stack_->depth() : 0;
    if (!stack_ || stack_->cut()) {
        depth = co_await readStack();
    }
    if (!depth || !run.stepper) {
        co_return Stop{.note = depth ? std::nullopt : std::optional(depth.error().message)};
    }
    const auto halt = std::exchange(run.lastHalt, std::nullopt);
    const auto next =
        run.stepper->advance({*stack_, *depth}, halt ? std::optional(halt->cause) : std::nullopt);
    if (!next) {
        const bool finished = halt && run.stepper->startDepth() > *depth;
        co_return Stop{.reason = StopReason::Step, .returned = finished ? halt->returned : std::nullopt};
    }
    stack_.reset();
    held_ = false;
    if (threads_.isHalted(thread_)) {
        threads_.move({thread_, next->frame}, next->move);
    }
    co_return std::nullopt;
}

// Gives the stop that this halt is to the user, if it is one, and makes its thread the current one.
Task<std::optional<Stop>> DebuggedRank::judge(mi::Halt halt, const Run& run) {
    std::optional<Stop> stop;
    if (halt.cause == mi::Halt::Cause::Breakpoint) {
        if (!libraries_.isWrapper(halt.at.address)) {
            stop = co_await judgeBreakpoints(halt, run);
        }
    } else if (halt.cause == mi::Halt::Cause::Signal &&
               !(halt.signal == "SIGINT" && std::exchange(expectSigint_, false))) {
        stop = Stop{.reason = StopReason::Signal, .signal = halt.signal};
    }
    if (stop) {
        thread_ = halt.thread;
        stack_.reset();
    }
    co_return stop;
}

Task<std::optional<Stop>> DebuggedRank::judgeBreakpoints(mi::Halt halt, const Run& run) {
    auto& breakpoints = around_.breakpoints;
    const Evaluation inFrame{.context = {halt.thread}, .fortran = isFortran(halt.at.place), .calls = true};
    std::optional<Stop> stop;
    for (const auto& spec : breakpoints.armedAt(rank(), halt.at.address)) {
        if (spec.id.value < 0) {
            if (spec.id == run.untilBreakpoint || reachedMain(spec.id, halt.at)) {
                stop = Stop{.reason = state_ == RankState::Starting ? StopReason::Start : StopReason::Step};
            }
            continue;
        }
        Result<bool> holds = true;
        if (spec.condition) {
            holds = co_await evaluator_.truth(*spec.condition, inFrame);
            if (holds == false && evaluator_.isConstantHere(*spec.condition)) {
                breakpoints.retire(spec.id, rank());
            }
        }
        if (holds != false && breakpoints.hit(spec.id, rank()) && !(stop && stop->breakpoint)) {
            stop = Stop{.reason = StopReason::Breakpoint, .breakpoint = spec.id};
            if (!holds) {
                stop->note = "The condition cannot be tested: " + holds.error().message;
            }
        }
    }
    co_return stop;
}

bool DebuggedRank::reachedMain(BreakpointId id, const mi::CodePoint& at) {
    auto& breakpoints = around_.breakpoints;
    // A Fortran program's main() is the compiler's, and a C++ one may also have a ns::main.
    const auto fortranMain = breakpoints.sites(fortranMainBreakpoint, rank());
    const bool reached = fortranMain.empty()
                             ? id == mainBreakpoint && (at.place.function == "main" || isFortran(at.place))
                             : id == fortranMainBreakpoint;
    if (reached) {
        breakpoints.retire(mainBreakpoint, rank());
        breakpoints.retire(fortranMainBreakpoint, rank());
    }
    return reached && state_ == RankState::Starting;
}

} // namespace rankdbg::agent
