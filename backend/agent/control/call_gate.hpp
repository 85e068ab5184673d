// Keeps every thread of one GDB halted while an expression calls the program. GDB abandons a call
// when any other thread halts, and may then die of an internal error.
//
// To a rank's runner this is only a halt that means nothing, and a move that takes long.
#pragma once

#include "mi/execution.hpp"

#include <set>

namespace rankdbg::agent {

class CallGate final : public mi::Execution {
public:
    explicit CallGate(mi::Execution& gdb) : gdb_(gdb) {}

    // Done when no thread runs. Each `close` needs its `open`.
    Task<> close();
    void open();

    // From GDB.
    void threadStarted(mi::ThreadId thread);
    void threadHaltedOrEnded(mi::ThreadId thread);
    void gdbEnded();

    void move(mi::Context context, mi::Move move, const std::function<void(const Error&)>& refused,
              std::optional<mi::Address> to) override;
    void deliver(mi::ThreadId thread, const std::string& signal,
                 const std::function<void(const Error&)>& refused) override;
    void interrupt(mi::ThreadId thread) override;

private:
    void whenOpen(std::function<void()> action);
    // Notes that the thread runs, until GDB refuses to move it.
    std::function<void(const Error&)> starting(mi::ThreadId thread,
                                               std::function<void(const Error&)> refused);

    mi::Execution& gdb_;
    int closers_ = 0;
    std::set<mi::ThreadId> running_;
    std::vector<Promise<>> awaitingHalts_;
    std::vector<std::function<void()>> postponed_;
};

} // namespace rankdbg::agent
