// Whether a thread's halt is a stop to the user.

#include "agent/control/debugged_rank.hpp"

#include "agent/stack/unwinding.hpp"
#include "base/text.hpp"
#include "syntax/analysis.hpp"

namespace rankdbg::agent {

// Gives the stop that this halt is to the user, if it is one, and makes its thread the current one.
Task<std::optional<Stop>> DebuggedRank::classify(mi::Halt halt, const Run& run) {
    std::optional<Stop> stop;
    if (halt.cause == mi::Halt::Cause::Breakpoint) {
        if (!libraries_.isWrapper(halt.at.address)) {
            stop = co_await classifyBreakpoints(halt, run);
        }
    } else if (halt.cause == mi::Halt::Cause::Watchpoint) {
        stop = co_await classifyWatchpoint(halt);
    } else if (halt.signalRequested) {
        stop = Stop{.reason = StopReason::Signal, .signal = halt.signal, .requested = true};
    } else if (halt.cause == mi::Halt::Cause::Signal &&
               !(halt.signal == "SIGINT" && std::exchange(expectSigint_, false))) {
        stop = co_await crashes_.classifySignal(halt);
    }
    if (stop) {
        thread_ = halt.thread;
        stack_.reset();
    }
    co_return stop;
}

Task<std::optional<Stop>> DebuggedRank::classifyBreakpoints(mi::Halt halt, const Run& run) {
    const Evaluation inFrame{.context = {halt.thread}, .at = halt.at, .calls = true};
    std::optional<Stop> stop;
    for (const auto& spec : services_.breakpoints.armedAt(rank(), halt.at.address)) {
        std::optional<Stop> own;
        if (spec.id.value > 0) {
            own = co_await classifyHit(spec, inFrame);
        } else if (Crashes::owns(spec.id)) {
            own = co_await crashes_.classifyBreakpoint(spec.id, halt);
        } else if (spec.id == run.untilBreakpoint || reachedMain(spec.id, halt.at)) {
            own = Stop{.reason = state_ == RankState::Starting ? StopReason::Start : StopReason::Step};
        }
        if (own && !(stop && (stop->breakpoint || stop->failure()))) {
            stop = own;
        }
    }
    co_return stop;
}

Task<std::optional<Stop>> DebuggedRank::classifyWatchpoint(mi::Halt halt) {
    const auto trigger = co_await watchpoints_.classify(halt);
    const auto* spec = trigger ? services_.breakpoints.spec(trigger->id) : nullptr;
    if (spec == nullptr) {
        co_return std::nullopt;
    }
    std::optional<Stop> stop = Stop{.reason = StopReason::Watchpoint, .breakpoint = trigger->id};
    if (!trigger->expired) {
        const Evaluation inFrame{.context = {halt.thread}, .at = halt.at, .calls = true};
        stop = co_await classifyHit(*spec, inFrame);
    }
    if (stop) {
        stop->note = trigger->note + (stop->note ? ' ' + *stop->note : "");
    }
    co_return stop;
}

// Tests the condition and counts the hit of one of the user's breakpoints.
Task<std::optional<Stop>> DebuggedRank::classifyHit(Breakpoints::Spec spec, Evaluation inFrame) {
    auto& breakpoints = services_.breakpoints;
    const bool caught = spec.kind == BreakpointKind::Throw || spec.kind == BreakpointKind::Syscall;
    if (caught && spec.condition) { // which is about the frame that the stop would name
        const auto points = co_await unwind(gdb(), libraries_, inFrame.context.thread);
        const Stack stack(points.value_or(std::vector<mi::CodePoint>()), libraries_, false);
        inFrame = Evaluation::in(stack, blamedLevel(stack).value_or(0), inFrame.context.thread);
        inFrame.calls = true;
    }
    Result<bool> holds = true;
    if (spec.condition) {
        holds = co_await evaluator_.truth(*spec.condition, inFrame);
        if (holds == false && syntax::isConstant(*spec.condition)) {
            breakpoints.retire(spec.id, rank());
        }
    }
    if (holds == false || !breakpoints.hit(spec.id, rank())) {
        co_return std::nullopt;
    }
    if (spec.kind == BreakpointKind::Trace && holds) {
        co_await trace(spec, inFrame);
        co_return std::nullopt;
    }
    Stop stop{.reason = caught                                    ? StopReason::Catch
                        : spec.kind == BreakpointKind::Watchpoint ? StopReason::Watchpoint
                                                                  : StopReason::Breakpoint,
              .breakpoint = spec.id};
    if (!holds) {
        stop.note = "The condition cannot be tested: " + holds.error().message;
    } else if (spec.kind == BreakpointKind::Throw) {
        stop.note = co_await describeThrow(gdb(), inFrame.context.thread);
    }
    co_return stop;
}

Task<> DebuggedRank::trace(Breakpoints::Spec spec, Evaluation inFrame) {
    inFrame.calls = false;
    Answer logged;
    std::vector<std::string> parts;
    for (const auto& expression : spec.expressions) {
        const auto answer = co_await evaluator_.value(expression, inFrame);
        parts.push_back(expression + " = " +
                        (answer.error ? "<error: " + *answer.error + '>' : *answer.value));
        logged.cut = answer.cut ? answer.cut : logged.cut;
    }
    logged.value = join(parts, ", ");
    traces_.add(spec.id, services_.breakpoints.hits(spec.id, rank()), std::move(logged));
}

bool DebuggedRank::reachedMain(BreakpointId id, const mi::CodePoint& at) {
    auto& breakpoints = services_.breakpoints;
    // A Fortran program's main() is the compiler's, and a C++ one may also have a ns::main.
    const auto fortranMain = breakpoints.sites(fortranMainBreakpoint, rank());
    const bool reached = fortranMain.empty() ? id == mainBreakpoint && (at.place.function == "main" ||
                                                                        program_.isFortranAt(at.address))
                                             : id == fortranMainBreakpoint;
    if (reached) {
        breakpoints.retire(mainBreakpoint, rank());
        breakpoints.retire(fortranMainBreakpoint, rank());
    }
    return reached && state_ == RankState::Starting;
}

} // namespace rankdbg::agent
