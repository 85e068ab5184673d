// Carries out `catch nan` on one rank. It clears masks in each thread's MXCSR, so an exception becomes a
// SIGFPE, which the program never gets. To go on, the instruction is stepped with the masks set again.
#pragma once

#include "agent/checks/float_operation.hpp"
#include "agent/checks/inspection.hpp"
#include "io/loop.hpp"

namespace rankdbg::agent {

class DebuggedRank;

class FloatTraps {
public:
    FloatTraps(DebuggedRank& rank, io::Loop& loop) : rank_(rank), loop_(loop) {}

    // An error on another processor.
    static Result<> possible();
    // Halts each thread for a moment.
    void armWhileRunning();
    // With every thread halted. The traps are on only while the rank runs, so that `print` may call a
    // function.
    Task<> update(bool running);
    // Leaves the rank as the program had it, for a detach.
    Task<> withdraw();

    // It must hear of every halt first. True if that is a trap of ours, whose signal is now discarded.
    Task<bool> takes(mi::Halt halt);
    // For such a halt, on a fiber: the program's fault, or nothing if it is to be passed over.
    std::optional<FloatFault> judge(const Inspection& at);
    [[nodiscard]] bool isPassing(mi::ThreadId thread) const { return passing_.contains(thread); }
    // For a trap that the program has switched on itself: the same, if an operand comes from our patterns.
    static std::optional<FloatFault> blameMemory(const Inspection& at);
    // Whether the halt is known to need no judgement.
    bool isSettled(const mi::Halt& halt);
    // The rank stops here, so the same trap comes again when it goes on.
    void noteShown(const mi::Halt& halt) { shown_[halt.thread] = halt.at.address; }
    // Lets the thread past its instruction. True if it has passed so many that it now runs unchecked for a
    // while.
    Task<bool> pass(mi::ThreadId thread);

private:
    [[nodiscard]] bool isWanted() const;
    Task<> learnMasks(mi::ThreadId thread);
    Task<> setMasks(mi::ThreadId thread, bool masked);
    std::optional<FloatFault> judgeMathematics(const Inspection& at, int frame);

    DebuggedRank& rank_;
    io::Loop& loop_;
    std::optional<std::uint32_t> masks_; // those that the program had set
    bool armed_ = false;
    int code_ = 0;                                               // of the latest trap
    std::map<mi::ThreadId, std::unique_ptr<io::Timer>> passing_; // with the timer that ends a pause
    std::map<mi::ThreadId, mi::Address> shown_;
    std::set<mi::Address> foreign_;                                  // instructions of libraries
    std::map<std::pair<mi::Address, int>, mi::Address> firstInCall_; // by the call and the signal's code
    double credit_ = 0;
    std::chrono::steady_clock::time_point creditAt_;
};

} // namespace rankdbg::agent
