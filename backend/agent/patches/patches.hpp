// Makes one rank test its breakpoints' conditions by itself.
//
// A site is patched after its first pass that does not stop, and every patch goes when the rank stops or a
// breakpoint changes. So a stopped rank always has its own code.
//
// GDB's breakpoint stays at the site. The jump is written through GDB, which notes it beneath its trap, and
// then the trap alone is overwritten. Whatever GDB later does with that byte leaves either its trap or the
// whole jump. While the trap is there no thread can enter the bytes behind it, which is when those are
// changed.
#pragma once

#include "agent/patches/site_plan.hpp"

namespace rankdbg::agent {

class Patches {
public:
    struct Parts {
        mi::Gdb& gdb;
        Escort& escort;
        StubTable& table;
        Breakpoints& breakpoints;
        Evaluator& evaluator;
        Threads& threads;
        Libraries& libraries;
        symbols::Program& program;
        TraceBuffer& traces;
        std::function<bool()> isRunning; // and not about to stop
        std::function<bool()> comparesTraces;
    };
    struct Process {
        Rank rank;
        int pid = 0;
        mi::InferiorId inferior;
        bool allowed = true;
    };

    Patches(Parts parts, Process process);

    // `stack` is that of the thread that steps.
    void beginRun(Motion motion, std::shared_ptr<const Stack> stack);
    // For a breakpoint's halt that is no stop.
    Task<> passed(mi::Halt halt);
    // They are gone for any command that GDB gets after this. Threads may be running.
    void withdrawAll();
    void breakpointsChange();

    // An error says why the breakpoint's passes go through GDB.
    Task<Result<>> isFast(BreakpointId id, mi::ThreadId thread);
    StubCounts& counts() { return counts_; }

private:
    [[nodiscard]] SiteOfRank siteAt(mi::ThreadId thread, const mi::CodePoint& at) const;
    Result<> possible();
    Task<Result<const PlacedStub*>> prepare(mi::Halt halt);
    [[nodiscard]] bool suitsRun(const patching::Displacement& displacement) const;
    Task<bool> isClear(const patching::Displacement& displacement, mi::ThreadId own);
    Task<> install(const PlacedStub& stub, mi::ThreadId thread);
    void hideTrap(const PlacedStub& stub);
    void withdraw(mi::Address site);

    Parts parts_;
    Process process_;
    StubMemory memory_;
    StubCounts counts_;
    Motion motion_ = Motion::Continue;
    std::shared_ptr<const Stack> steppedFrom_;
    std::map<mi::ThreadId, int> kernelIds_;
    std::set<mi::Address> refused_;             // until the patches are next withdrawn
    std::map<mi::Address, std::string> failed_; // why, since that may show only when a thread is there
    std::optional<mi::Address> writing_;
    int withdrawals_ = 0;
};

} // namespace rankdbg::agent
