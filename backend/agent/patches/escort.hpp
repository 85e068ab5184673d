// Stands between a rank's threads and GDB, so that nothing above it sees a thread inside a stub.
//
// A thread that halts in a stub is first run to the program's own code. One that trapped takes a single step
// onto the site, which GDB reports as a hit of its breakpoint there. A thread that goes on from a patched
// site has been dealt with, and so starts behind the stub's tests.
#pragma once

#include "agent/patches/stub_table.hpp"
#include "mi/gdb.hpp"

namespace rankdbg::agent {

class Escort final : public mi::Execution {
public:
    Escort(mi::Gdb& gdb, mi::Execution& execution, const StubTable& stubs, int pid)
        : gdb_(gdb), execution_(execution), stubs_(stubs), pid_(pid) {}

    // It must hear of every halt first. Those that it does not keep come to `onHalt`, now or later.
    // A halt that is not `expected` is of a call that GDB makes.
    void halted(const mi::Halt& halt, bool expected);
    void standsAt(mi::ThreadId thread, mi::Address pc) { standing_[thread] = pc; }
    // Runs a halted thread from `entry` to the trap before `end`, and one step more. False if it never got
    // there.
    Task<bool> runService(mi::ThreadId thread, mi::Address entry, mi::Address end);
    // The process is gone.
    void close();

    void move(mi::Context context, mi::Move move, const std::function<void(const Error&)>& refused,
              std::optional<mi::Address> to) override;
    void deliver(mi::ThreadId thread, const std::string& signal,
                 const std::function<void(const Error&)>& refused) override;
    void interrupt(mi::ThreadId thread) override { execution_.interrupt(thread); }

    std::function<void(mi::Halt)> onHalt;
    // One of the instructions that this site displaced has faulted. The patch must go before the halt is
    // told.
    std::function<void(mi::Address site)> onFault;

private:
    using NextHalt = std::optional<mi::Halt>; // nothing if the thread cannot move

    Task<> bringOut(mi::Halt halt);
    Task<NextHalt> run(mi::ThreadId thread, mi::Move move);
    Task<bool> isFault(mi::Halt halt);
    Task<Result<std::string>> evaluate(mi::ThreadId thread, std::string expression);
    void setPlace(mi::ThreadId thread, mi::Address pc);
    Task<mi::CodePoint> putBack(mi::ThreadId thread, mi::Address pc);
    std::optional<mi::Address> skipTests(mi::ThreadId thread);
    void tell(mi::Halt halt);

    mi::Gdb& gdb_;
    mi::Execution& execution_;
    const StubTable& stubs_;
    int pid_;
    std::map<mi::ThreadId, mi::Address> standing_;
    std::map<mi::ThreadId, Promise<NextHalt>> awaited_;
    bool closed_ = false;
};

} // namespace rankdbg::agent
