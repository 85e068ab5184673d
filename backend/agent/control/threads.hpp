// The threads of one rank under a non-stop GDB: which of them run, and the halts not yet dealt with.
#pragma once

#include "mi/execution.hpp"

#include <deque>
#include <set>

namespace rankdbg::agent {

class Threads {
public:
    explicit Threads(mi::Execution& execution) : execution_(execution) {}

    void started(mi::ThreadId thread);
    void ended(mi::ThreadId thread);
    // False if the thread was halted already: a call from `print` stopped half-way.
    bool halted(const mi::Halt& halt);
    // The process is gone, or out of our hands.
    void close();

    [[nodiscard]] bool closed() const { return closed_; }
    [[nodiscard]] bool has(mi::ThreadId thread) const { return running_.contains(thread); }
    [[nodiscard]] bool isHalted(mi::ThreadId thread) const { return has(thread) && !running_.at(thread); }
    [[nodiscard]] std::vector<mi::ThreadId> all() const;
    // Whether the thread halted elsewhere the last time, or never.
    [[nodiscard]] bool hasMoved(const mi::Halt& halt) const;
    // The oldest live thread.
    [[nodiscard]] mi::ThreadId first() const {
        return running_.empty() ? mi::ThreadId{} : running_.begin()->first;
    }

    // The oldest halt not yet taken: of one thread, or of any.
    std::optional<mi::Halt> takeHalt(std::optional<mi::ThreadId> only = {});
    std::optional<Error> takeRefusal() { return std::exchange(refusal_, {}); }
    // Keeps only the halts that are news for a later run: other threads' breakpoints and signals.
    void dropRoutineHalts();

    void move(mi::Context context, mi::Move move, std::optional<mi::Address> to = {});
    void continueHalted();
    // The thread's next move takes it into its handler of this SIGINT or SIGTRAP.
    void deliverAtNextMove(mi::ThreadId thread, std::string signal) {
        toDeliver_[thread] = std::move(signal);
    }
    void interrupt(mi::ThreadId thread) { execution_.interrupt(thread); }
    // Done when every thread is halted or the process is gone. After an attach GDB stops them unasked.
    Task<> haltAll(bool interrupt = true);
    // Done when these are halted or have ended.
    Task<> halt(std::vector<mi::ThreadId> some);

    // Done at the next change, or at wake(). One waiter at a time.
    Task<> changed();
    void wake();

    // Whether a process of this GDB has lost its memory, and GDB has yet to tell of its end.
    std::function<bool()> anyProcessIsEnding = [] { return false; };
    std::set<mi::ThreadId> helpers; // those seen to be MPI's own

private:
    [[nodiscard]] bool allHalted() const;

    mi::Execution& execution_;
    std::map<mi::ThreadId, bool> running_;
    std::map<mi::ThreadId, mi::Address> haltedAt_;
    std::map<mi::ThreadId, std::string> toDeliver_;
    std::deque<mi::Halt> halts_;
    std::optional<Error> refusal_;
    std::optional<Promise<>> waiter_;
    bool halting_ = false;
    bool closed_ = false;
};

} // namespace rankdbg::agent
