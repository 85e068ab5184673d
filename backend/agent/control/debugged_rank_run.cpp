// A rank's run, from its resume to the stop that the user hears of.

#include "agent/control/debugged_rank.hpp"

#include "agent/breakpoints/placement.hpp"
#include "agent/queries/relative_listing.hpp"
#include "agent/stack/unwinding.hpp"

namespace rankdbg::agent {

using namespace std::chrono_literals;

Task<> DebuggedRank::drive(Run run) {
    // Most steps are over at once, and leave the other threads where they are. One that takes longer may
    // be waiting for them, as at an OpenMP barrier.
    io::Timer patience(services_.loop);
    if (run.stepper) {
        run.othersFree = false;
        patience.start(run.patience, [&] {
            run.othersFree = true;
            threads_.wake();
        });
    }
    const auto callbacks = run.callbacks;
    services_.callbacks.acquire(callbacks);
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
            stop = co_await examine(*halt, run);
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
    services_.callbacks.release(callbacks);
    co_await threads_.haltAll();
    // A thread that hit a breakpoint just as we interrupted has stopped for that.
    while (auto halt = stop ? std::nullopt : threads_.takeHalt()) {
        stop = co_await examine(*halt, run);
    }
    threads_.dropRoutineHalts();
    if (run.untilBreakpoint) {
        services_.breakpoints.retire(*run.untilBreakpoint, rank());
    }
    thread_ = thread();
    co_await report(stop.value_or(Stop{}));
}

Task<std::optional<Stop>> DebuggedRank::examine(mi::Halt halt, const Run& run) {
    services_.breakpoints.prepareToClassify(halt, rank());
    return classify(std::move(halt), run);
}

Task<std::optional<Stop>> DebuggedRank::advance(Run& run) {
    const auto depth = co_await stackDepth();
    const auto stack = stack_;
    if (!depth || !stack || !run.stepper) {
        co_return Stop{.note = depth ? std::nullopt : std::optional(depth.error().message)};
    }
    if (run.instructions) {
        co_return co_await advanceByInstruction(run, *depth);
    }
    const auto halt = std::exchange(run.lastHalt, std::nullopt);
    Position now{*stack, *depth};
    if (const auto address = stack->pointAt(0).address; halt && stack->placeAt(0).line) {
        now.body = bodyAfter(program_, address);
        now.inDetour = inDetour(program_, address);
        if (mi::inStandardLibrary(stack->placeAt(0).function.value_or(""))) {
            now.skipsLibrary = co_await services_.gdb.skipsStandardLibrary();
        }
    }
    const auto next = run.stepper->advance(now, halt ? std::optional(halt->cause) : std::nullopt);
    if (!next) {
        const bool finished = halt && run.stepper->startDepth() > *depth;
        co_return Stop{.reason = StopReason::Step, .returned = finished ? halt->returned : std::nullopt};
    }
    stack_.reset();
    held_ = false;
    if (threads_.isHalted(thread_)) {
        threads_.move({thread_, next->frame}, next->move, next->to);
    }
    co_return std::nullopt;
}

Task<std::optional<Stop>> DebuggedRank::advanceByInstruction(Run& run, int depth) {
    const auto halt = std::exchange(run.lastHalt, std::nullopt);
    if (const auto next = run.instructions->advance(depth, halt.has_value())) {
        stack_.reset();
        held_ = false;
        if (threads_.isHalted(thread_)) {
            threads_.move({thread_, next->frame}, next->move);
        }
        co_return std::nullopt;
    }
    // The line is most often the same as before, and would not show that the rank has moved.
    const mi::Context innermost{thread_};
    const auto code = co_await services_.gdb.examine(innermost, "1i", halt->at.address);
    Stop stop{.reason = StopReason::Step};
    if (code) {
        auto text = withoutAddresses(code->text, false);
        std::ranges::replace(text, '\t', ' ');
        stop.note = "Next: " + text.substr(std::min(text.find_first_not_of("=> "), text.size()));
    }
    co_return stop;
}

// One of GDB's own commands has set the thread going. It gets a moment to stop by itself.
Task<> DebuggedRank::resumedBehindOurBack(mi::ThreadId thread) {
    if (!(state_ == RankState::Stopped || straying_) || !threads_.isHalted(thread)) {
        co_return;
    }
    threads_.started(thread);
    if (std::exchange(straying_, true)) {
        co_return;
    }
    state_ = RankState::Running;
    held_ = false;
    io::Timer patience(services_.loop);
    patience.start(1s, [this] { threads_.wake(); });
    co_await threads_.changed();
    patience.cancel();
    Stop stop{.reason = threads_.isHalted(thread) ? StopReason::Step : StopReason::Interrupt};
    co_await threads_.haltAll();
    const Run run;
    while (const auto halt = threads_.takeHalt()) {
        stop = (co_await examine(*halt, run)).value_or(stop);
    }
    stack_.reset();
    straying_ = false;
    thread_ = this->thread();
    co_await report(stop);
}

Task<Result<std::string>> DebuggedRank::runInGdb(std::string line) {
    const auto before = co_await selection();
    if (!before) {
        co_return fail(before.error());
    }
    co_await readLibraries(services_.gdb, libraries_, thread_);
    services_.gdb.allowCalls(true);
    const auto said = co_await services_.gdb.runForUser(before->context, line);
    co_await services_.gdb.stack(thread_, 1); // GDB tells that a thread runs only after the command's result
    if (state_ == RankState::Running) {
        co_await stopWaiter_.emplace().task();
    } else if (state_ == RankState::Stopped && stack_ == before->stack) {
        if (!co_await readStack()) {
            co_return said;
        }
        if (stack_->frames() == before->stack->frames()) {
            level_ = before->level;
        } else { // as after `return`, or a change to the program counter
            const Stop moved{.reason = StopReason::Step};
            co_await report(moved);
        }
    }
    co_return said;
}

} // namespace rankdbg::agent
