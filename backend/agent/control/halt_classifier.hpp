// Decides whether a thread's halt is a stop to the user: it tests conditions, counts hits and logs traces.
#pragma once

#include "agent/breakpoints/watchpoints.hpp"
#include "agent/checks/traced_values.hpp"
#include "agent/control/call_gate.hpp"
#include "agent/control/crashes.hpp"
#include "agent/patches/stub_counts.hpp"

namespace rankdbg::agent {

class HaltClassifier {
public:
    struct Parts {
        mi::Gdb& gdb;
        CallGate& gate;
        Breakpoints& breakpoints;
        Watchpoints& watchpoints;
        Crashes& crashes;
        Evaluator& evaluator;
        TraceBuffer& traces;
        TracedValues& tracedValues;
        StubCounts& counts;
        Libraries& libraries;
        symbols::Program& program;
    };

    HaltClassifier(Parts parts, Rank rank) : parts_(parts), rank_(rank) {}

    // Nothing if the rank should run on. A rank that is `starting` stops at main.
    Task<std::optional<Stop>> classify(mi::Halt halt, bool starting);
    // Whether a `catch nan` stops for the exception of this halt.
    Task<std::optional<Stop>> classifyException(mi::Halt halt);
    // The next SIGINT is the agent's own.
    void expectSigint() { expectSigint_ = true; }

private:
    Task<std::optional<Stop>> classifyBreakpoints(mi::Halt halt, bool starting);
    Task<std::optional<Stop>> classifyWatchpoint(mi::Halt halt);
    Task<std::optional<Stop>> classifyHit(BreakpointId id, Breakpoints::Spec spec, Evaluation inFrame);
    Task<Result<bool>> test(std::string condition, Evaluation inFrame);
    Task<> trace(BreakpointId id, std::int64_t hit, std::vector<std::string> expressions, Evaluation inFrame);
    bool reachedMain(MainEntry entry, const mi::CodePoint& at);

    Parts parts_;
    Rank rank_;
    bool expectSigint_ = false;
};

} // namespace rankdbg::agent
