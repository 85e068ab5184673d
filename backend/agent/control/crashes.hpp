// Tells when one rank is about to fail, and why, while it can still be looked at.
//
// Every breakpoint is looked up anew whenever a library comes or goes, so there are few: most failures end in
// exit() or a signal, and the stack then tells their cause.
#pragma once

#include "agent/breakpoints/breakpoints.hpp"
#include "agent/control/signal_handlers.hpp"
#include "agent/control/threads.hpp"
#include "agent/python/python_stacks.hpp"

namespace rankdbg::agent {

class Crashes {
public:
    struct Parts {
        mi::Gdb& gdb;
        Breakpoints& breakpoints;
        Libraries& libraries;
        symbols::Program& program;
        Threads& threads;
        PythonStacks& python;
    };

    Crashes(Parts parts, Rank rank, int pid)
        : parts_(parts), rank_(rank), handlers_(parts.gdb, parts.libraries, pid) {}

    // Before the first resume, when the attaches that would pay for the breakpoints are over.
    Task<> arm(mi::ThreadId thread);

    // Each gives nothing if the rank should run on.
    Task<std::optional<Stop>> classifyBreakpoint(CrashHook hook, mi::Halt halt);
    Task<std::optional<Stop>> classifySignal(mi::Halt halt);
    Task<std::optional<std::string>> explainSignal(mi::ThreadId thread, std::string signal);
    // The rank has stopped on its way out for a cause that is known otherwise.
    void noteDoomed() { doomed_ = true; }
    // The level to show for a failure: the user's innermost one, or where a handler's signal came.
    [[nodiscard]] std::optional<int> levelOfFailure(const Stack& stack) const;
    // Nothing unless the stack is inside a handler that got a fault or the like.
    [[nodiscard]] std::optional<std::string> describeHandler(const Stack& stack) const;
    [[nodiscard]] const mpi::HandledFault& latestFault() const { return handlers_.latestFault(); }
    // Where it called exit(0) before MPI_Finalize. The place is empty after a return from main.
    [[nodiscard]] const std::optional<Place>& cleanExitAt() const { return cleanExitAt_; }

private:
    Task<Stop> blameUnfinishedHandler(mi::ThreadId thread, Stop stop);
    Task<std::optional<Stop>> classifyPythonException(mi::ThreadId thread);
    Task<Stack> stackOf(mi::ThreadId thread);
    Task<std::optional<int>> integer(mi::ThreadId thread, std::string expression);
    Task<std::optional<Stop>> classifyExit(mi::ThreadId thread);
    Task<std::optional<Stop>> classifyFlush(mi::ThreadId thread);
    Task<> watchFlushes(bool on);

    Parts parts_;
    Rank rank_;
    SignalHandlers handlers_;
    bool finalized_ = false;
    bool doomed_ = false; // it has stopped on its way out, and what follows is the same failure
    std::optional<mi::Halt> lastSignal_;
    std::optional<Place> cleanExitAt_;
};

// Holds a function's first or second argument at its entry.
std::string argumentRegister(int number);
// For a signal that the user has asked to stop at, and which is thus no failure.
Stop requestedStop(const mi::Halt& halt);
// Tells `abort`, a failed `assert` and an uncaught exception apart.
Stop signalStop(const std::string& signal, const Stack& stack);
// The level of the innermost frame that the user wrote, which a template of the standard library is not.
// It looks outwards from GDB's frame `first`.
std::optional<int> blamedLevel(const Stack& stack, int first = 0);
// For a thread at the start of __cxa_throw: a sentence that names the exception's type.
Task<std::optional<std::string>> describeThrow(mi::Gdb& gdb, mi::ThreadId thread);

} // namespace rankdbg::agent
