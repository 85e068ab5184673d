// Tells when one rank is about to fail, and why, while it can still be looked at.
//
// Every breakpoint is looked up anew whenever a library comes or goes, so there are few: most failures end in
// exit() or a signal, and the stack then tells their cause.
#pragma once

#include "agent/breakpoints/breakpoints.hpp"
#include "agent/stack/stack.hpp"

namespace rankdbg::agent {

class Crashes {
public:
    Crashes(mi::Gdb& gdb, Breakpoints& breakpoints, Libraries& libraries, Rank rank, int pid)
        : gdb_(gdb), breakpoints_(breakpoints), libraries_(libraries), rank_(rank), pid_(pid) {}

    // Before the first resume, when the attaches that would pay for the breakpoints are over.
    Task<> arm(mi::ThreadId thread);

    // Each gives nothing if the rank should run on.
    Task<std::optional<Stop>> classifyBreakpoint(CrashHook hook, mi::Halt halt);
    Task<std::optional<Stop>> classifySignal(mi::Halt halt);
    Task<std::optional<std::string>> explainSignal(mi::ThreadId thread, std::string signal);

private:
    Task<Stack> stackOf(mi::ThreadId thread);
    Task<std::optional<int>> integer(mi::ThreadId thread, std::string expression);
    Task<std::optional<Stop>> classifyExit(mi::ThreadId thread);
    Task<std::optional<Stop>> classifyFlush(mi::ThreadId thread);
    Task<> watchFlushes(bool on);

    mi::Gdb& gdb_;
    Breakpoints& breakpoints_;
    Libraries& libraries_;
    Rank rank_;
    int pid_;
    bool finalized_ = false;
    bool doomed_ = false; // it has stopped on its way out, and what follows is the same failure
    std::optional<mi::Halt> lastSignal_;
};

// Tells `abort`, a failed `assert` and an uncaught exception apart.
Stop signalStop(const std::string& signal, const Stack& stack);
// The level of the innermost frame that the user wrote, which a template of the standard library is not.
std::optional<int> blamedLevel(const Stack& stack);
// For a thread at the start of __cxa_throw: a sentence that names the exception's type.
Task<std::optional<std::string>> describeThrow(mi::Gdb& gdb, mi::ThreadId thread);

} // namespace rankdbg::agent
