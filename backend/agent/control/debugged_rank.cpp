#include "agent/control/debugged_rank.hpp"

#include "agent/breakpoints/placement.hpp"
#include "agent/evaluation/user_variables.hpp"
#include "agent/stack/unwinding.hpp"
#include "base/json_names.hpp"
#include "io/descendants.hpp"
#include "io/files.hpp"

#include <csignal>
#include <fmt/core.h>

namespace rankdbg::agent {

DebuggedRank::DebuggedRank(Services services, Identity identity, mi::InferiorId inferior)
    : services_(services), identity_(std::move(identity)), inferior_(inferior),
      startTime_(io::processStartTime(identity_.pid)), threads_(services_.gdb),
      evaluator_(
          {services_.loop, services_.gdb, libraries_, threads_, program_, [this] { return coreContents(); },
           [this](const Stack* stack) { return state_ == RankState::Stopped && stack_.get() == stack; }},
          {identity_.rank, identity_.size, identity_.core ? identity_.core->host : io::hostName(),
           identity_.pid}),
      crashes_(services_.gdb, services_.breakpoints, libraries_, identity_.rank, identity_.pid),
      watchpoints_(services_.gdb, evaluator_, identity_.rank) {}

Task<Result<>> DebuggedRank::attach() {
    if (identity_.core) {
        if (const auto opened = co_await services_.gdb.openCore(inferior_, identity_.core->path); !opened) {
            co_return fail(
                fmt::format("GDB cannot read {}: {}", identity_.core->path, opened.error().message));
        }
        for (const auto thread : threads_.all()) {
            threads_.halted({.thread = thread});
        }
    } else if (const auto attached = co_await services_.gdb.attach(inferior_, identity_.pid); !attached) {
        co_return fail(
            fmt::format("GDB cannot attach on {}: {} `rankdbg doctor` checks the permission to trace.",
                        io::hostName(), attached.error().message));
    }
    co_await threads_.haltAll(false);
    threads_.dropRoutineHalts();
    thread_ = threads_.first();
    co_await readLibraries(services_.gdb, libraries_, thread_, identity_.ownLibraries);
    // Knowing MPI's own threads spares `where` their stacks, and the libraries that those pass through.
    const auto helpers = records_.present() ? records_.helperThreads() : std::vector<int>();
    if (identity_.thread != identity_.pid || !helpers.empty()) {
        const auto byKernelId = co_await services_.gdb.threadsOf(inferior_);
        for (const auto& [kernelId, thread] : byKernelId.value_or(std::map<int, mi::ThreadId>())) {
            thread_ = kernelId == identity_.thread ? thread : thread_;
            if (std::ranges::find(helpers, kernelId) != helpers.end()) {
                threads_.helpers.insert(thread);
            }
        }
    }
    co_return Result<>();
}

Task<> DebuggedRank::start(bool held) {
    if (identity_.beforeMain) {
        return drive({});
    }
    if (identity_.core && identity_.core->signal) {
        return reportDeath(*identity_.core->signal);
    }
    held_ = held;
    return report({.reason = StopReason::Start});
}

Task<> DebuggedRank::reportDeath(std::string signal) {
    Stop stop{.reason = StopReason::Signal, .signal = signal};
    if (co_await readStack()) {
        stop = signalStop(signal, *stack_);
        stop.note = co_await crashes_.explainSignal(thread_, signal);
    }
    co_await report(stop);
}

Task<Result<>> DebuggedRank::resume(command::Resume how, std::optional<BreakpointId> untilBreakpoint,
                                    io::Duration patience) {
    if (!services_.shared.crashesArmed && !threads_.closed()) {
        co_await crashes_.arm(thread());
        services_.shared.crashesArmed = !threads_.closed(); // or its look-ups may have failed for that reason
    }
    const auto selected = co_await selection();
    if (!selected) {
        co_return fail(selected.error());
    }
    const Stack& stack = *selected->stack;
    const bool outermost = selected->level + 1 == static_cast<int>(stack.frames().size()) && !stack.cut();
    if (how.motion == Motion::Finish && outermost) {
        co_return fail("\"finish\" is not meaningful in the outermost frame. Use `continue`.");
    }
    Run run{.untilBreakpoint = untilBreakpoint, .patience = patience};
    // An `until LOCATION` is a `finish` that a breakpoint may cut short.
    const auto motion = untilBreakpoint ? (outermost ? Motion::Continue : Motion::Finish) : how.motion;
    if (motion != Motion::Continue) {
        const int level = motion == Motion::Finish ? selected->level : stack.userLevel().value_or(0);
        const auto depth = co_await stackDepth();
        if (!depth || state_ != RankState::Stopped) {
            co_return fail(depth ? Error{"The rank is no longer stopped."} : depth.error());
        }
        run.stepper.emplace(motion, how.count, Position{stack, *depth}, level);
        if (motion == Motion::Step) {
            run.callbacks = callbackLocations(program_, stack.pointAt(level));
        }
        if (motion == Motion::Stepi || motion == Motion::Nexti) { // a held rank is still in our library
            run.instructions.emplace(motion, how.count,
                                     held_ ? std::optional(*depth - stack.gdbFrame(0)) : std::nullopt);
        }
    }
    state_ = RankState::Running;
    drive(std::move(run));
    co_return Result<>();
}

void DebuggedRank::interrupt() {
    if (state_ == RankState::Running) {
        interruptWanted_ = true;
        threads_.wake();
    }
}

Task<> DebuggedRank::detach() {
    if (state_ == RankState::Running) {
        auto stopped = stopWaiter_.emplace().task();
        interrupt();
        co_await stopped;
    }
    if (!threads_.closed()) {
        state_ = RankState::Detached;
        threads_.close();
        co_await services_.gdb.detach(inferior_);
    }
}

void DebuggedRank::kill() const {
    if (startTime_ && io::processStartTime(identity_.pid) == startTime_) {
        ::kill(identity_.pid, SIGKILL);
    }
}

void DebuggedRank::breakOffCall() {
    if (state_ == RankState::Stopped && !identity_.core) {
        expectSigint_ = true; // GDB keeps it from the program
        ::kill(identity_.pid, SIGINT);
    }
}

void DebuggedRank::halted(mi::Halt halt) {
    services_.breakpoints.noteHalt(halt, rank());
    // Interrupted right on a breakpoint, which GDB will step over when the thread goes on.
    if (halt.cause == mi::Halt::Cause::Request && state_ == RankState::Running && threads_.hasMoved(halt) &&
        !services_.breakpoints.armedAt(rank(), halt.at.address).empty()) {
        halt.cause = mi::Halt::Cause::Breakpoint;
    }
    if (!threads_.halted(halt) && halt.cause == mi::Halt::Cause::Breakpoint) {
        stack_.reset();
    }
}

void DebuggedRank::exited(const Exit& exit) {
    state_ = RankState::Exited;
    threads_.close();
    services_.reporter.exited(rank(), exit);
}

void DebuggedRank::lost(const std::string& reason) {
    if (!threads_.closed()) {
        state_ = RankState::Lost;
        threads_.close();
        services_.reporter.lost(rank(), reason);
    }
}

Task<Result<DebuggedRank::Selection>> DebuggedRank::selection() {
    if (state_ == RankState::Stopped && !stack_) {
        if (const auto read = co_await readStack(); !read) {
            co_return fail(read.error());
        }
    }
    if (state_ != RankState::Stopped) {
        co_return fail("The rank is " + nameOf(state_) + '.');
    }
    Selection selected{stack_, level_, {thread_, stack_->gdbFrame(level_)}};
    co_return selected;
}

Evaluation DebuggedRank::Selection::evaluation() const {
    auto how = Evaluation::in(*stack, level, context.thread);
    how.stack = stack;
    return how;
}

const io::CoreContents* DebuggedRank::coreContents() {
    if (identity_.core && !coreContents_) {
        coreContents_.emplace(identity_.core->path, identity_.core->program);
    }
    return coreContents_ ? &*coreContents_ : nullptr;
}

std::vector<Mapping> DebuggedRank::mappings() {
    const auto* core = coreContents();
    return core != nullptr ? core->mappings() : symbols::mappingsOfProcess(identity_.pid);
}

void DebuggedRank::selectThread(mi::ThreadId thread) {
    if (std::exchange(thread_, thread) != thread) {
        stack_.reset();
    }
}

Task<Result<>> DebuggedRank::readStack() {
    auto points = co_await unwind(services_.gdb, libraries_, thread_);
    if (!points) {
        co_return fail(points.error());
    }
    for (auto point = points->begin(); point != points->end(); ++point) {
        correctLine(program_, *point, point != points->begin());
    }
    // A held rank is shown where MPI_Init returns to.
    if (const auto caller = held_ ? Stack(*points, libraries_, held_).gdbFrame(0) : 0; caller > 0) {
        auto& point = points->at(static_cast<std::size_t>(caller));
        const auto line = co_await services_.gdb.lineAt(thread_, point);
        point.place.line = line ? line : point.place.line;
        correctLine(program_, point, false);
    }
    stack_ = std::make_shared<const Stack>(*points, libraries_, held_);
    level_ = stack_->userLevel().value_or(0);
    co_return Result<>();
}

// Only steps need it. After a stack overflow, counting the frames takes GDB many seconds.
Task<Result<int>> DebuggedRank::stackDepth() {
    if (!stack_) {
        if (const auto read = co_await readStack(); !read) {
            co_return fail(read.error());
        }
    }
    if (stack_->cut()) {
        co_await readLibraries(services_.gdb, libraries_, thread_);
        co_return co_await services_.gdb.stackDepth(thread_);
    }
    co_return stack_->depth();
}

Task<> DebuggedRank::report(Stop stop) {
    if (!stack_ && !threads_.closed()) {
        co_await readStack();
    }
    if (!threads_.closed()) {
        if (stack_) {
            if (stop.failure() || stop.reason == StopReason::Catch) {
                level_ = blamedLevel(*stack_).value_or(level_);
            }
            stop.place = stack_->placeAt(level_);
            stop.inside = level_ > 0 ? stack_->placeAt(level_ - 1).function : std::nullopt;
        }
        state_ = RankState::Stopped;
        services_.reporter.stopped(rank(), std::move(stop));
    }
    if (const auto waiter = std::exchange(stopWaiter_, std::nullopt)) {
        waiter->resolve();
    }
}

} // namespace rankdbg::agent
