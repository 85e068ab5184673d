#include "agent/control/run_plan.hpp"

#include "agent/breakpoints/placement.hpp"
#include "agent/control/instruction_stepper.hpp"
#include "agent/queries/relative_listing.hpp"
#include "mi/standard_library.hpp"

namespace rankdbg::agent {
namespace {

struct Depth {
    Selection frame;
    int frames = 0;
};

Task<Result<Depth>> measure(RankStacks& stacks) {
    const auto frame = co_await stacks.selected();
    if (!frame) {
        co_return fail(frame.error());
    }
    const auto depth = co_await stacks.depthOf(*frame);
    co_return depth.map([&](int frames) { return Depth{*frame, frames}; });
}

class LinePlan final : public StepPlan {
public:
    LinePlan(DebuggedRank& rank, const Stepper& stepper) : rank_(rank), stepper_(stepper) {}

    Task<Next> advance(std::optional<mi::Halt> halt) override {
        const auto depth = co_await measure(rank_.stacks());
        if (!depth) {
            co_return Stop{.note = depth.error().message};
        }
        const Stack& stack = *depth->frame.stack;
        Position now{stack, depth->frames};
        if (const auto address = stack.pointAt(0).address; halt && stack.placeAt(0).line) {
            now.body = bodyAfter(rank_.program(), address);
            now.inDetour = inDetour(rank_.program(), address);
            if (mi::inStandardLibrary(stack.placeAt(0).function.value_or(""))) {
                now.skipsLibrary = co_await rank_.gdb().settings.skipsStandardLibrary();
            }
        }
        if (const auto move = stepper_.advance(now, halt ? std::optional(halt->cause) : std::nullopt)) {
            co_return *move;
        }
        const bool finished = halt && stepper_.startDepth() > now.depth;
        co_return Stop{.reason = StopReason::Step, .returned = finished ? halt->returned : std::nullopt};
    }

private:
    DebuggedRank& rank_;
    Stepper stepper_;
};

class InstructionPlan final : public StepPlan {
public:
    InstructionPlan(DebuggedRank& rank, const InstructionStepper& stepper) : rank_(rank), stepper_(stepper) {}

    Task<Next> advance(std::optional<mi::Halt> halt) override {
        const auto depth = co_await measure(rank_.stacks());
        if (!depth) {
            co_return Stop{.note = depth.error().message};
        }
        if (const auto move = stepper_.advance(depth->frames, halt.has_value())) {
            co_return *move;
        }
        // The line is most often the same as before, and would not show that the rank has moved.
        const mi::Context innermost{halt->thread};
        const auto code = co_await rank_.gdb().memory.examine(innermost, "1i", halt->at.address);
        Stop stop{.reason = StopReason::Step};
        if (code) {
            auto text = withoutAddresses(code->text, false);
            std::ranges::replace(text, '\t', ' ');
            stop.note = "Next: " + text.substr(std::min(text.find_first_not_of("=> "), text.size()));
        }
        co_return stop;
    }

private:
    DebuggedRank& rank_;
    InstructionStepper stepper_;
};

} // namespace

Task<Result<RankRunner::Run>> planRun(DebuggedRank& rank, Selection frame, command::Resume how,
                                      std::optional<UntilId> until) {
    const Stack& stack = *frame.stack;
    const bool outermost = frame.level + 1 == std::ssize(stack.frames()) && !stack.cut();
    if (how.motion == Motion::Finish && outermost) {
        co_return fail(ErrorKind::Invalid,
                       "\"finish\" is not meaningful in the outermost frame. Use `continue`.");
    }
    if (frame.isPython() && how.motion != Motion::Continue && !until) {
        co_return fail(ErrorKind::Invalid, "rankdbg cannot step through Python's lines. Set a breakpoint in "
                                           "compiled code, such as `break MPI_Send`, and `continue`.");
    }
    RankRunner::Run run{.thread = frame.context.thread};
    std::vector<std::string> callbacks;
    // An `until LOCATION` is a `finish` that a breakpoint may cut short.
    if (const auto motion = until ? (outermost ? Motion::Continue : Motion::Finish) : how.motion;
        motion != Motion::Continue) {
        const auto depth = co_await rank.stacks().depthOf(frame);
        if (!depth) {
            co_return fail(depth.error());
        }
        const int level = motion == Motion::Finish ? frame.level : stack.userLevel().value_or(0);
        if (motion == Motion::Stepi || motion == Motion::Nexti) { // a held rank is still in our library
            const auto returnTo =
                rank.stacks().isHeld() ? std::optional(*depth - stack.gdbFrame(0)) : std::nullopt;
            run.step =
                std::make_shared<InstructionPlan>(rank, InstructionStepper(motion, how.count, returnTo));
        } else {
            run.step =
                std::make_shared<LinePlan>(rank, Stepper(motion, how.count, Position{stack, *depth}, level));
        }
        if (motion == Motion::Step && rank.gdb().settings.allowsCallbacks()) {
            callbacks = callbackLocations(rank.program(), stack.pointAt(level));
        }
    }
    rank.callbacks().acquire(callbacks);
    run.onEnd = [&rank, callbacks, until] {
        rank.callbacks().release(callbacks);
        if (until) {
            rank.breakpoints().retire(*until, rank.rank());
        }
    };
    co_return run;
}

} // namespace rankdbg::agent
