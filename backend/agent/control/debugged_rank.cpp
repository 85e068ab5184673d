#include "agent/control/debugged_rank.hpp"

#include "agent/control/run_plan.hpp"
#include "agent/evaluation/user_variables.hpp"
#include "agent/stack/unwinding.hpp"
#include "base/json_names.hpp"
#include "io/descendants.hpp"
#include "io/files.hpp"

#include <csignal>
#include <fmt/core.h>

namespace rankdbg::agent {
namespace {

ErrorKind kindOfState(RankState state) {
    return state == RankState::Starting   ? ErrorKind::NotStarted
           : state == RankState::Exited   ? ErrorKind::Exited
           : state == RankState::Detached ? ErrorKind::Detached
           : state == RankState::Lost     ? ErrorKind::Lost
                                          : ErrorKind::Running;
}

} // namespace

DebuggedRank::DebuggedRank(Services services, Identity identity, mi::InferiorId inferior)
    : services_(services), identity_(std::move(identity)), inferior_(inferior),
      startTime_(io::processStartTime(identity_.pid)),
      evaluator_(
          {services_.loop, services_.gdb, libraries_, threads_, program_, [this] { return coreContents(); },
           [this](const Stack* stack) { return state() == RankState::Stopped && stacks_.isCurrent(stack); }},
          {identity_.rank, identity_.size, identity_.core ? identity_.core->host : io::hostName(),
           identity_.pid}) {
    escort_.onHalt = [this](mi::Halt halt) { haltedInProgram(std::move(halt)); };
}

Task<Result<>> DebuggedRank::attach() {
    if (identity_.core) {
        if (const auto opened = co_await services_.gdb.processes.openCore(inferior_, identity_.core->path);
            !opened) {
            co_return fail(
                fmt::format("GDB cannot read {}: {}", identity_.core->path, opened.error().message));
        }
        for (const auto thread : threads_.all()) {
            threads_.halted({.thread = thread});
        }
    } else if (const auto attached = co_await services_.gdb.processes.attach(inferior_, identity_.pid);
               !attached) {
        co_return fail(
            fmt::format("GDB cannot attach on {}: {} `rankdbg doctor` checks the permission to trace.",
                        io::hostName(), attached.error().message));
    }
    if (!identity_.core) {
        memoryWatch_.start();
    }
    co_await threads_.haltAll(false);
    threads_.dropRoutineHalts();

    co_await readLibraries(services_.gdb, libraries_, thread(), identity_.ownLibraries);
    // Knowing MPI's own threads spares `where` their stacks, and the libraries that those pass through.
    const auto helpers = records_.present() ? records_.helperThreads() : std::vector<int>();
    if (identity_.thread != identity_.pid || !helpers.empty()) {
        const auto byKernelId = co_await services_.gdb.processes.threadsOf(inferior_);
        for (const auto& [kernelId, thread] : byKernelId.value_or(std::map<int, mi::ThreadId>())) {
            if (kernelId == identity_.thread) {
                stacks_.selectThread(thread);
            }
            if (std::ranges::find(helpers, kernelId) != helpers.end()) {
                threads_.helpers.insert(thread);
            }
        }
    }
    co_return Result<>();
}

Task<> DebuggedRank::start(bool held) {
    if (identity_.beforeMain) {
        runner_.runToFirstStop();
        co_return;
    }
    Stop stop{.reason = StopReason::Start};
    if (const auto signal = identity_.core ? identity_.core->signal : std::nullopt) {
        stop = {.reason = StopReason::Signal, .signal = signal};
        if (const auto stack = co_await stacks_.of(thread())) {
            stop = signalStop(*signal, **stack);
            stop.note = co_await crashes_.explainSignal(thread(), *signal);
        }
    } else if (held) {
        stacks_.markHeld();
    }
    co_await runner_.report(stop);
}

Task<Result<>> DebuggedRank::resume(command::Resume how, std::optional<UntilId> until, io::Duration alone) {
    if (!services_.shared.crashesArmed && !threads_.closed()) {
        co_await crashes_.arm(thread());
        services_.shared.crashesArmed = !threads_.closed(); // or its look-ups may have failed for that reason
    }
    const auto frame = co_await selection();
    if (!frame) {
        co_return fail(frame.error());
    }
    auto run = co_await planRun(*this, *frame, how, until);
    if (!run) {
        co_return fail(run.error());
    }
    co_await floatTraps_.update(true);
    run->alone = alone;
    stepping_ = run->step != nullptr;
    patches_.beginRun(!stepping_ ? Motion::Continue : until ? Motion::Finish : how.motion, frame->stack);
    byLines_ = how.motion == Motion::Next || how.motion == Motion::Step;
    if (!runner_.resume(*run)) {
        run->onEnd();
        co_return fail(notStopped());
    }
    co_return Result<>();
}

Task<> DebuggedRank::detach() {
    runner_.interrupt();
    co_await runner_.untilStopped();
    co_await floatTraps_.withdraw();
    if (runner_.end(RunState::Detached)) {
        co_await services_.gdb.processes.detach(inferior_);
    }
}

void DebuggedRank::kill() const {
    if (startTime_ && io::processStartTime(identity_.pid) == startTime_) {
        ::kill(identity_.pid, SIGKILL);
    }
}

void DebuggedRank::breakOffCall() {
    if (state() == RankState::Stopped && !identity_.core) {
        classifier_.expectSigint(); // GDB keeps it from the program
        ::kill(identity_.pid, SIGINT);
    }
}

void DebuggedRank::haltedInProgram(mi::Halt halt) {
    services_.breakpoints.noteHalt(halt, rank());
    if (halt.cause == mi::Halt::Cause::StepEnd && floatTraps_.isPassing(halt.thread)) {
        halt.cause = mi::Halt::Cause::Request; // it is not the end of the user's step
    }
    // Interrupted right on a breakpoint, which GDB will step over when the thread goes on.
    if (halt.cause == mi::Halt::Cause::Request && state() == RankState::Running && threads_.hasMoved(halt) &&
        !services_.breakpoints.armedAt(rank(), halt.at.address).empty()) {
        halt.cause = mi::Halt::Cause::Breakpoint;
    }
    if (!threads_.halted(halt) && halt.cause == mi::Halt::Cause::Breakpoint) {
        stacks_.forget();
    }
}

void DebuggedRank::libraryUnloaded(const std::string& path) {
    patches_.withdrawAll();
    libraries_.remove(path);
    program_.forget();
    libraryEvents_.unloaded(thread(), [this] {
        return runner_.state() == RunState::Running && !stepping_ &&
               services_.breakpoints.hasOnlyFixedHooks();
    });
}

void DebuggedRank::exited(const Exit& exit) {
    if (runner_.end(RunState::Exited)) {
        escort_.close();
        if (const auto finding = memoryWatch_.end(exit.signal == "SIGKILL")) {
            services_.reporter.found(*finding);
        }
        const bool early = exit.clean() && records_.present() && records_.stage() == mpi::Stage::Running;
        services_.reporter.exited(rank(), exit, early ? crashes_.cleanExitAt() : std::nullopt);
    }
}

void DebuggedRank::lost(const std::string& reason) {
    if (runner_.end(RunState::Lost)) {
        escort_.close();
        services_.reporter.lost(rank(), reason);
    }
}

Task<std::optional<Stop>> DebuggedRank::classify(mi::Halt halt) {
    co_await libraryEvents_.catchUp(halt.thread);
    co_await glimpses_.halted(halt.thread);
    std::optional<Stop> stop;
    if (co_await floatTraps_.takes(halt)) {
        stop = co_await signalChecks_.classifyException(halt, classifier_);
    } else if (co_await signalChecks_.claimsFault(halt)) {
        // A step would end in the handler.
        if (runner_.state() == RunState::Running && threads_.isHalted(halt.thread)) {
            threads_.move({halt.thread}, mi::Move::Continue);
        }
    } else {
        stop = co_await classifier_.classify(halt, runner_.state() == RunState::Starting);
    }
    if (!stop && halt.cause == mi::Halt::Cause::Breakpoint && libraries_.hasChecks()) {
        const auto armed = services_.breakpoints.armedAt(rank(), halt.at.address);
        if (armed.contains(CrashHook::Check)) {
            stop = co_await checks_.classify(halt.thread);
        } else if (armed.contains(CrashHook::Finalize) && !libraries_.isWrapper(halt.at.address)) {
            co_await checks_.reportLeaks(halt.thread, false);
        }
        if (stop && stop->reason == StopReason::Abort) {
            crashes_.noteDoomed();
        }
    }
    if (stop && stop->failure() && (halt.signal == "SIGSEGV" || halt.signal == "SIGFPE")) {
        stop = co_await signalChecks_.explainFault(halt, *stop);
    }
    if (stop) {
        stacks_.selectThread(halt.thread);
        stacks_.forget();
    } else if (halt.cause == mi::Halt::Cause::Breakpoint) {
        co_await patches_.passed(halt);
    }
    co_return stop;
}

Task<Stop> DebuggedRank::locate(Stop stop) {
    patches_.withdrawAll();
    co_await catchUpOnLibraries();
    co_await checks_.reportRepeats();
    co_await floatTraps_.update(false);
    threadAtLineStart_ =
        stop.reason == StopReason::Breakpoint || (stop.reason == StopReason::Step && byLines_)
            ? std::optional(thread())
            : std::nullopt;
    if (const auto frame = co_await stacks_.selected()) {
        const Stack& stack = *frame->stack;
        const int level = (stop.failure()                     ? crashes_.levelOfFailure(stack)
                           : stop.reason == StopReason::Catch ? blamedLevel(stack)
                                                              : std::nullopt)
                              .value_or(frame->level);
        stacks_.selectLevel(level);
        if (!stop.place.line) { // a `return` from main has a line, but no frame
            stop.place = stack.placeAt(level);
            stop.inside = level > 0 ? stack.placeAt(level - 1).function : std::nullopt;
        }
        if (stop.reason == StopReason::Step && !stop.note) {
            stop.note = crashes_.describeHandler(stack);
        }
        if (stop.inside == "<signal handler called>") {
            stop.inside.reset();
        }
    }
    co_return stop;
}

Error DebuggedRank::notStopped() const {
    return {"The rank is " + nameOf(state()) + '.', kindOfState(state())};
}

Task<Result<Selection>> DebuggedRank::selection() {
    if (state() == RankState::Stopped) {
        auto frame = co_await stacks_.selected();
        if (state() == RankState::Stopped) {
            co_return frame;
        }
    }
    co_return fail(notStopped());
}

Task<std::shared_ptr<const Stack>> DebuggedRank::glimpse(int kernelId, bool insideMpi) {
    const auto threads = co_await services_.gdb.processes.threadsOf(inferior_);
    if (!threads || !threads->contains(kernelId)) {
        co_return nullptr;
    }
    const auto thread = threads->at(kernelId);
    if (state() == RankState::Stopped) {
        co_return (co_await stacks_.of(thread)).value_or(nullptr);
    }
    if (runner_.state() != RunState::Running || (!insideMpi && haltWouldDisturb(pid(), kernelId))) {
        co_return nullptr;
    }
    co_return co_await glimpses_.take(thread);
}

const io::CoreContents* DebuggedRank::coreContents() {
    if (identity_.core && !coreContents_) {
        coreContents_.emplace(identity_.core->path, identity_.core->program);
    }
    return coreContents_ ? &*coreContents_ : nullptr;
}

std::vector<Mapping> DebuggedRank::mappings() {
    const auto* core = coreContents();
    return core != nullptr ? core->mappings() : symbols::mappingsOfProcess(identity_.pid, identity_.root);
}

} // namespace rankdbg::agent
