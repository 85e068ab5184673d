// Whether a signal that could end a rank is the program's own business, and which of them its handlers are
// in.
#pragma once

#include "agent/stack/stack.hpp"
#include "api/mpi_sample.hpp"
#include "mi/gdb.hpp"

namespace rankdbg::agent {

bool isCaught(int pid, int signal);

class SignalHandlers {
public:
    SignalHandlers(mi::Gdb& gdb, const Libraries& libraries, int pid)
        : gdb_(gdb), libraries_(libraries), pid_(pid) {}

    // Nobody: the default action, or a run-time library's handler, which only prints and dies.
    // Unknown: there is a handler, but only the preload library could tell whose.
    enum class Owner { Nobody, Program, Unknown };
    Task<Owner> ownerOf(mi::Halt halt);
    // The halted thread goes on into the program's handler.
    Task<> notePassed(mi::Halt halt);
    [[nodiscard]] const mpi::HandledFault& latestFault() const { return fault_; }

    struct Unfinished {
        std::string signal;
        int frame; // GDB's number for the frame that the signal came in
    };
    // The outermost passed signal whose handler is still on this stack.
    [[nodiscard]] std::optional<Unfinished> unfinished(const Stack& stack) const;

private:
    mi::Gdb& gdb_;
    const Libraries& libraries_;
    int pid_;
    std::map<mi::Address, std::string> passed_; // by the address at which each came
    mpi::HandledFault fault_;
    std::string faultAddress_;
};

} // namespace rankdbg::agent
