#include "agent/control/halt_classifier.hpp"

#include "agent/stack/unwinding.hpp"
#include "base/text.hpp"
#include "syntax/analysis.hpp"

namespace rankdbg::agent {

Task<std::optional<Stop>> HaltClassifier::classify(mi::Halt halt, bool starting) {
    parts_.breakpoints.prepareToClassify(halt, rank_);
    std::optional<Stop> stop;
    if (halt.cause == mi::Halt::Cause::Breakpoint) {
        if (!parts_.libraries.isWrapper(halt.at.address)) {
            stop = co_await classifyBreakpoints(halt, starting);
        }
    } else if (halt.cause == mi::Halt::Cause::Watchpoint) {
        stop = co_await classifyWatchpoint(halt);
    } else if (halt.signalRequested && !halt.mayBeFatal) {
        stop = requestedStop(halt);
    } else if (halt.cause == mi::Halt::Cause::Signal &&
               !(halt.signal == "SIGINT" && std::exchange(expectSigint_, false))) {
        stop = co_await parts_.crashes.classifySignal(halt);
    }

    co_return stop;
}

Task<std::optional<Stop>> HaltClassifier::classifyBreakpoints(mi::Halt halt, bool starting) {
    const Evaluation inFrame{.context = {halt.thread}, .at = halt.at, .calls = true};
    std::optional<Stop> stop;
    const auto armed = parts_.breakpoints.armedAt(rank_, halt.at.address);
    for (const auto& [owner, spec] : armed) {
        std::optional<Stop> own;
        if (const auto* id = std::get_if<BreakpointId>(&owner)) {
            own = co_await classifyHit(*id, spec, inFrame);
        } else if (const auto* hook = std::get_if<CrashHook>(&owner)) {
            own = co_await parts_.crashes.classifyBreakpoint(*hook, halt);
        } else if (std::holds_alternative<UntilId>(owner)) {
            own = Stop{.reason = StopReason::Step};
        } else if (reachedMain(std::get<MainEntry>(owner), halt.at) && starting) {
            own = Stop{.reason = StopReason::Start};
        }
        if (own && own->breakpoint && stop && (stop->breakpoint || stop->failure())) {
            (stop->also ? *stop->also : stop->also.emplace()).push_back(*own->breakpoint);
            stop->note = stop->note ? stop->note : own->note;
        } else if (own && !(stop && (stop->breakpoint || stop->failure()))) {
            stop = own;
        }
    }
    co_return stop;
}

Task<std::optional<Stop>> HaltClassifier::classifyWatchpoint(mi::Halt halt) {
    const auto trigger = co_await parts_.watchpoints.classify(halt);
    const auto* spec = trigger ? parts_.breakpoints.spec(trigger->id) : nullptr;
    if (spec == nullptr) {
        co_return std::nullopt;
    }
    std::optional<Stop> stop = Stop{.reason = StopReason::Watchpoint, .breakpoint = trigger->id};
    if (!trigger->expired) {
        const Evaluation inFrame{.context = {halt.thread}, .at = halt.at, .calls = true};
        stop = co_await classifyHit(trigger->id, *spec, inFrame);
    }
    if (stop) {
        stop->note = trigger->note + (stop->note ? ' ' + *stop->note : "");
    }
    co_return stop;
}

Task<std::optional<Stop>> HaltClassifier::classifyException(mi::Halt halt) {
    const Evaluation inFrame{.context = {halt.thread}, .at = halt.at};
    std::optional<Stop> stop;
    const auto armed = parts_.breakpoints.armedOfKind(rank_, BreakpointKind::Nan);
    for (const auto& [id, spec] : armed) {
        const auto own = co_await classifyHit(id, spec, inFrame);
        stop = stop ? stop : own;
    }
    co_return stop;
}

// Tests the condition and counts the hit of one of the user's breakpoints.
Task<std::optional<Stop>> HaltClassifier::classifyHit(BreakpointId id, Breakpoints::Spec spec,
                                                      Evaluation inFrame) {
    auto& breakpoints = parts_.breakpoints;
    const bool caught = spec.kind == BreakpointKind::Throw || spec.kind == BreakpointKind::Syscall ||
                        spec.kind == BreakpointKind::Nan;
    if (caught && spec.condition) { // which is about the frame that the stop would name
        const auto points = co_await unwind(parts_.gdb, parts_.libraries, inFrame.context.thread);
        const Stack stack(points.value_or(std::vector<mi::CodePoint>()), parts_.libraries, false);
        inFrame = Evaluation::in(stack, blamedLevel(stack).value_or(0), inFrame.context.thread);
        inFrame.calls = spec.kind != BreakpointKind::Nan; // a call would trap too
    }
    Result<bool> holds = true;
    if (spec.condition) {
        holds = co_await test(*spec.condition, inFrame);
        if (holds == false && syntax::isConstant(*spec.condition)) {
            breakpoints.retire(id, rank_);
        }
    }
    std::optional<std::int64_t> hit;
    if (holds != false) {
        parts_.counts.settle([&] { hit = breakpoints.hit(id, rank_); });
    }
    if (!hit) {
        co_return std::nullopt;
    }
    if (spec.temporary) {
        breakpoints.retire(id, rank_);
    }
    if (spec.kind == BreakpointKind::Trace && holds) {
        inFrame.calls = false;
        co_await trace(id, *hit, spec.expressions, inFrame);
        co_return co_await parts_.tracedValues.note(id, *hit, inFrame);
    }
    Stop stop{.reason = caught                                    ? StopReason::Catch
                        : spec.kind == BreakpointKind::Watchpoint ? StopReason::Watchpoint
                                                                  : StopReason::Breakpoint,
              .breakpoint = id};
    if (!holds) {
        stop.note = "The condition cannot be tested: " + holds.error().message;
    } else if (spec.kind == BreakpointKind::Throw) {
        stop.note = co_await describeThrow(parts_.gdb, inFrame.context.thread);
    }
    co_return stop;
}

// Only an attempt tells whether a condition calls the program, as `v[i]` may.
Task<Result<bool>> HaltClassifier::test(std::string condition, Evaluation inFrame) {
    const bool mayCall = std::exchange(inFrame.calls, false);
    auto holds = co_await parts_.evaluator.truth(condition, inFrame);
    if (!holds && mayCall) {
        inFrame.calls = true;
        co_await parts_.gate.close();
        holds = co_await parts_.evaluator.truth(condition, inFrame);
        parts_.gate.open();
    }
    co_return holds;
}

Task<> HaltClassifier::trace(BreakpointId id, std::int64_t hit, std::vector<std::string> expressions,
                             Evaluation inFrame) {
    ValueText logged;
    std::vector<std::string> parts;
    for (const auto& expression : expressions) {
        const auto answer = co_await parts_.evaluator.value(expression, inFrame);
        parts.push_back(expression + " = " +
                        (answer ? answer->value : "<error: " + answer.error().message + '>'));
        logged.cut = answer && answer->cut ? answer->cut : logged.cut;
    }
    logged.value = join(parts, ", ");
    parts_.traces.add(id, hit, std::move(logged));
}

bool HaltClassifier::reachedMain(MainEntry entry, const mi::CodePoint& at) {
    auto& breakpoints = parts_.breakpoints;
    // A Fortran program's main() is the compiler's, and a C++ one may also have a ns::main.
    const auto fortranMain = breakpoints.sites(MainEntry::Fortran, rank_);
    const bool reached =
        fortranMain.empty()
            ? entry == MainEntry::C && (at.place.function == "main" || parts_.program.isFortranAt(at.address))
            : entry == MainEntry::Fortran;
    if (reached) {
        breakpoints.retire(MainEntry::C, rank_);
        breakpoints.retire(MainEntry::Fortran, rank_);
    }
    return reached;
}

} // namespace rankdbg::agent
