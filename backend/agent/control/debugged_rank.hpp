// One rank under GDB. It runs and stops as a whole, with all its threads, and reports each stop once.
#pragma once

#include "agent/breakpoints/breakpoints.hpp"
#include "agent/breakpoints/callback_breakpoints.hpp"
#include "agent/breakpoints/trace_buffer.hpp"
#include "agent/breakpoints/watchpoints.hpp"
#include "agent/control/crashes.hpp"
#include "agent/control/instruction_stepper.hpp"
#include "agent/control/stepper.hpp"
#include "agent/control/threads.hpp"
#include "agent/evaluation/evaluator.hpp"
#include "agent/mpi/call_records.hpp"
#include "agent/node/change_reporter.hpp"
#include "agent/node/rank_listener.hpp"

namespace rankdbg::agent {

// What is done once for the ranks of one GDB that run the same program with the same libraries.
struct SharedProgramState {
    bool crashesArmed = false;
};

class DebuggedRank {
public:
    struct Services {
        io::Loop& loop;
        mi::Gdb& gdb;
        Breakpoints& breakpoints;
        CallbackBreakpoints& callbacks;
        ChangeReporter& reporter;
        SharedProgramState& shared;
    };

    DebuggedRank(Services services, Identity identity, mi::InferiorId inferior);

    // Done when the process is halted under GDB.
    Task<Result<>> attach();
    // Reports the first stop: where the rank is held, or at main after running there, or where it died.
    Task<> start(bool held);
    // `untilBreakpoint` stands at the location of an `until`. A step that lasts longer than `patience` frees
    // the other threads.
    Task<Result<>> resume(command::Resume how, std::optional<BreakpointId> untilBreakpoint,
                          io::Duration patience);
    void interrupt();
    Task<> detach();
    void kill() const;
    // Breaks off a call into the program that does not return.
    void breakOffCall();
    // A command of GDB's own prompt. If it moves the rank, that is reported as a new stop.
    Task<Result<std::string>> runInGdb(std::string line);

    // From GDB.
    void halted(mi::Halt halt);
    Task<> resumedBehindOurBack(mi::ThreadId thread);
    void exited(const Exit& exit);
    void lost(const std::string& reason);
    Threads& threads() { return threads_; }
    Libraries& libraries() { return libraries_; }
    symbols::Program& program() { return program_; }

    [[nodiscard]] Rank rank() const { return identity_.rank; }
    [[nodiscard]] int pid() const { return identity_.pid; }
    [[nodiscard]] const std::optional<wire::Core>& core() const { return identity_.core; }
    [[nodiscard]] RankState state() const { return state_; }
    [[nodiscard]] mi::ThreadId thread() const { return threads_.has(thread_) ? thread_ : threads_.first(); }
    [[nodiscard]] mi::Gdb& gdb() const { return services_.gdb; }
    [[nodiscard]] Breakpoints& breakpoints() const { return services_.breakpoints; }
    [[nodiscard]] mi::InferiorId inferior() const { return inferior_; }
    CallRecords& records() { return records_; }
    [[nodiscard]] io::Loop& loop() const { return services_.loop; }
    Evaluator& evaluator() { return evaluator_; }
    Watchpoints& watchpoints() { return watchpoints_; }
    TraceBuffer& traces() { return traces_; }
    // Where an `x` without an address goes on. GDB keeps just one for all its processes.
    std::optional<mi::Address>& nextExamined() { return nextExamined_; }

    // The selected frame, while the rank is stopped.
    struct Selection {
        std::shared_ptr<const Stack> stack;
        int level = 0;
        mi::Context context;

        [[nodiscard]] Evaluation evaluation() const;
    };
    Task<Result<Selection>> selection();
    void select(int level) { level_ = level; }
    void selectThread(mi::ThreadId thread);

private:
    struct Run {
        std::optional<Stepper> stepper;
        std::optional<InstructionStepper> instructions; // decides the moves in the stepper's place
        std::optional<BreakpointId> untilBreakpoint;
        std::optional<mi::Halt> lastHalt; // of the stepping thread
        io::Duration patience{};
        bool othersFree = true;
        std::vector<std::string> callbacks; // the locations that a `step` holds in CallbackBreakpoints
    };

    Task<> drive(Run run);
    Task<std::optional<Stop>> examine(mi::Halt halt, const Run& run);
    Task<std::optional<Stop>> classify(mi::Halt halt, const Run& run);
    Task<std::optional<Stop>> classifyBreakpoints(mi::Halt halt, const Run& run);
    Task<std::optional<Stop>> classifyWatchpoint(mi::Halt halt);
    Task<std::optional<Stop>> classifyHit(Breakpoints::Spec spec, Evaluation inFrame);
    Task<> trace(Breakpoints::Spec spec, Evaluation inFrame);
    bool reachedMain(BreakpointId id, const mi::CodePoint& at);
    Task<std::optional<Stop>> advance(Run& run);
    Task<std::optional<Stop>> advanceByInstruction(Run& run, int depth);
    std::vector<Mapping> mappings();
    const io::CoreContents* coreContents();
    Task<Result<>> readStack();
    Task<Result<int>> stackDepth();
    Task<> report(Stop stop);
    Task<> reportDeath(std::string signal);

    Services services_;
    Identity identity_;
    mi::InferiorId inferior_;
    std::optional<std::uint64_t> startTime_; // tells the process from a later one with its pid
    Threads threads_;
    Libraries libraries_;
    std::optional<io::CoreContents> coreContents_;
    symbols::Program program_{[this] { return mappings(); }};
    Evaluator evaluator_;
    CallRecords records_{identity_.pid};
    Crashes crashes_;
    Watchpoints watchpoints_;
    TraceBuffer traces_;
    std::optional<mi::Address> nextExamined_;
    RankState state_ = RankState::Starting;
    mi::ThreadId thread_;
    std::shared_ptr<const Stack> stack_; // null when stale
    int level_ = 0;
    bool held_ = false;
    bool interruptWanted_ = false;
    bool expectSigint_ = false;
    bool straying_ = false; // it runs on a command of GDB's own
    std::optional<Promise<>> stopWaiter_;
};

} // namespace rankdbg::agent
