// One rank under GDB: its parts, wired together.
#pragma once

#include "agent/breakpoints/callback_breakpoints.hpp"
#include "agent/checks/memory_watch.hpp"
#include "agent/checks/rank_checks.hpp"
#include "agent/checks/signal_checks.hpp"
#include "agent/control/halt_classifier.hpp"
#include "agent/control/library_events.hpp"
#include "agent/control/rank_runner.hpp"
#include "agent/mpi/call_records.hpp"
#include "agent/node/change_reporter.hpp"
#include "agent/node/rank_listener.hpp"
#include "agent/patches/patches.hpp"
#include "agent/stack/glimpses.hpp"

namespace rankdbg::agent {

// What is done once for the ranks of one GDB that run the same program with the same libraries.
struct SharedProgramState {
    bool crashesArmed = false;
};

class DebuggedRank : private RankRunner::Delegate {
public:
    struct Services {
        io::Loop& loop;
        mi::Gdb& gdb;
        CallGate& gate;
        Breakpoints& breakpoints;
        CallbackBreakpoints& callbacks;
        ChangeReporter& reporter;
        SharedProgramState& shared;
        const wire::Contact& contact;
    };

    DebuggedRank(Services services, Identity identity, mi::InferiorId inferior);

    // Done when the process is halted under GDB.
    Task<Result<>> attach();
    // Reports the first stop: where the rank is held, or at main after running there, or where it died.
    Task<> start(bool held);
    // With `until`, that breakpoint stands at the command's location. A step that lasts longer than `alone`
    // frees the other threads.
    Task<Result<>> resume(command::Resume how, std::optional<UntilId> until, io::Duration alone);
    Task<> detach();
    void kill() const;
    // Breaks off a call into the program that does not return.
    void breakOffCall();
    // The selected frame, while the rank is stopped.
    Task<Result<Selection>> selection();
    // The stack of a thread, by the kernel's id, even while the rank runs. Null if it cannot be had without
    // harm. MPI copes with an interrupted system call, so a thread `insideMpi` is always halted.
    Task<std::shared_ptr<const Stack>> glimpse(int kernelId, bool insideMpi);

    // Before a breakpoint is set while the rank may be running.
    Task<> catchUpOnLibraries() { return libraryEvents_.catchUp(thread()); }

    // From GDB.
    void halted(const mi::Halt& halt) { escort_.halted(halt, !threads_.isHalted(halt.thread)); }
    void libraryUnloaded(const std::string& path);
    void exited(const Exit& exit);
    void lost(const std::string& reason);

    [[nodiscard]] Rank rank() const { return identity_.rank; }
    [[nodiscard]] int pid() const { return identity_.pid; }
    [[nodiscard]] const std::string& root() const { return identity_.root; }
    [[nodiscard]] const std::optional<wire::Core>& core() const { return identity_.core; }
    [[nodiscard]] RankState state() const { return rankStateOf(runner_.state()); }
    [[nodiscard]] mi::InferiorId inferior() const { return inferior_; }
    [[nodiscard]] mi::ThreadId thread() const { return stacks_.thread(); }
    [[nodiscard]] mi::Gdb& gdb() const { return services_.gdb; }
    [[nodiscard]] CallGate& gate() const { return services_.gate; }
    [[nodiscard]] Breakpoints& breakpoints() const { return services_.breakpoints; }
    [[nodiscard]] CallbackBreakpoints& callbacks() const { return services_.callbacks; }
    [[nodiscard]] const mpi::HandledFault& handledFault() const { return crashes_.latestFault(); }
    // The thread that a breakpoint or a step by lines has stopped, if that is why the rank stands.
    [[nodiscard]] std::optional<mi::ThreadId> threadAtLineStart() const { return threadAtLineStart_; }
    RankRunner& runner() { return runner_; }
    Threads& threads() { return threads_; }
    RankStacks& stacks() { return stacks_; }
    Libraries& libraries() { return libraries_; }
    symbols::Program& program() { return program_; }
    CallRecords& records() { return records_; }
    RankFindings& findings() { return findings_; }
    RankHeap& heap() { return heap_; }
    FloatTraps& floatTraps() { return floatTraps_; }
    RankChecks& checks() { return checks_; }
    Evaluator& evaluator() { return evaluator_; }
    Watchpoints& watchpoints() { return watchpoints_; }
    Patches& patches() { return patches_; }
    TraceBuffer& traces() { return traces_; }
    // Where an `x` without an address goes on. GDB keeps just one for all its processes.
    std::optional<mi::Address>& nextExamined() { return nextExamined_; }

private:
    Task<std::optional<Stop>> classify(mi::Halt halt) override;
    void threadsMove() override { stacks_.threadsMove(); }
    Task<Stop> locate(Stop stop) override;
    void stopped(Stop stop) override { services_.reporter.stopped(rank(), std::move(stop)); }

    void haltedInProgram(mi::Halt halt);
    [[nodiscard]] Error notStopped() const;
    std::vector<Mapping> mappings();
    const io::CoreContents* coreContents();

    Services services_;
    Identity identity_;
    mi::InferiorId inferior_;
    std::optional<std::uint64_t> startTime_; // tells the process from a later one with its pid
    std::optional<io::CoreContents> coreContents_;
    std::optional<mi::Address> nextExamined_;
    bool stepping_ = false;
    bool byLines_ = false; // the latest step
    std::optional<mi::ThreadId> threadAtLineStart_;
    Libraries libraries_;
    TraceBuffer traces_{identity_.size};
    StubTable stubs_;
    Escort escort_{services_.gdb, services_.gate, stubs_, identity_.pid};
    Threads threads_{escort_};
    symbols::Program program_{[this] { return mappings(); }, identity_.root};
    LibraryEvents libraryEvents_{services_.gdb, program_, identity_.pid};
    PythonStacks python_{{services_.loop, services_.gdb, program_, inferior_, identity_.pid,
                          [this] { return coreContents(); }}};
    RankStacks stacks_{services_.gdb, libraries_, program_, threads_, python_};
    Glimpses glimpses_{services_.loop, threads_, stacks_};
    Evaluator evaluator_;
    CallRecords records_{identity_.pid};
    RankFindings findings_{*this, services_.loop, services_.reporter};
    RankHeap heap_{*this};
    FloatTraps floatTraps_{*this, services_.loop};
    RankChecks checks_{*this, findings_, heap_};
    SignalChecks signalChecks_{*this, findings_, heap_, floatTraps_, services_.contact.shellStack};
    MemoryWatch memoryWatch_{services_.loop, identity_.rank, identity_.pid};
    Crashes crashes_{{services_.gdb, services_.breakpoints, libraries_, program_, threads_, python_},
                     identity_.rank,
                     identity_.pid};
    Watchpoints watchpoints_{services_.gdb, evaluator_, identity_.rank};
    TracedValues tracedValues_{services_.breakpoints, evaluator_, findings_};
    Patches patches_{{services_.gdb, escort_, stubs_, services_.breakpoints, evaluator_, threads_, libraries_,
                      program_, traces_, [this] { return runner_.state() == RunState::Running; },
                      [this] { return tracedValues_.areFollowed(); }},
                     {identity_.rank, identity_.pid, inferior_, services_.contact.patches}};
    HaltClassifier classifier_{{services_.gdb, services_.gate, services_.breakpoints, watchpoints_, crashes_,
                                evaluator_, traces_, tracedValues_, patches_.counts(), libraries_, program_},
                               identity_.rank};
    RankRunner runner_{services_.loop, threads_, *this};
};

} // namespace rankdbg::agent
