// Runs and stops one rank as a whole, with all its threads, and reports each stop once.
//
// The runner knows GDB only as mi::Execution, and the program only through its delegate and a step's plan.
#pragma once

#include "agent/control/run_state.hpp"
#include "agent/control/step_plan.hpp"
#include "agent/control/threads.hpp"
#include "io/loop.hpp"

namespace rankdbg::agent {

class RankRunner {
public:
    class Delegate {
    public:
        virtual ~Delegate() = default;
        // The stop that a thread's halt is to the user. Nothing if the rank should run on.
        virtual Task<std::optional<Stop>> classify(mi::Halt halt) = 0;
        // What was read of the stacks is about to be stale.
        virtual void threadsMove() = 0;
        // Adds the place, once every thread is halted.
        virtual Task<Stop> locate(Stop stop) = 0;
        virtual void stopped(Stop stop) = 0;
    };

    struct Run {
        std::shared_ptr<StepPlan> step; // null for `continue`
        mi::ThreadId thread;            // the one that steps
        io::Duration alone{};           // how long that thread steps before the others run too
        std::function<void()> onEnd;    // called before the stop is reported
    };

    RankRunner(io::Loop& loop, Threads& threads, Delegate& delegate)
        : loop_(loop), threads_(threads), delegate_(delegate) {}

    [[nodiscard]] RunState state() const { return state_; }

    // A rank that is starting runs to its first stop.
    void runToFirstStop();
    // Reports a stop that no run has led to: the first one, or a new place that GDB has given a stopped rank.
    Task<> report(Stop stop);
    // False unless the rank is stopped.
    bool resume(Run run);
    // Only a rank that runs takes notice.
    void interrupt();
    // GDB says that a thread runs. That is news only if one of GDB's own commands has set it going.
    void threadResumed(mi::ThreadId thread);
    // `state` is Exited, Detached or Lost. False if the rank has ended already.
    bool end(RunState state);
    // Done at once unless the rank runs.
    Task<> untilStopped();

private:
    bool enter(RunState to);
    Task<> drive(Run run);
    Task<std::optional<Stop>> runUntilStop(Run run);
    Task<std::optional<Stop>> moveStep(Run run, std::optional<mi::Halt> halt);
    Task<> followGdb(mi::ThreadId thread);

    io::Loop& loop_;
    Threads& threads_;
    Delegate& delegate_;
    RunState state_ = RunState::Starting;
    std::vector<Promise<>> stopWaiters_;
};

} // namespace rankdbg::agent
