// GDB halts a rank four times for each dlopen and dlclose, which makes a loop of them a hundred times slower.
// While no breakpoint could be in such a library, this hides those events from GDB, by putting back the
// instruction that GDB's own breakpoint in the loader has replaced.
#pragma once

#include "mi/gdb.hpp"
#include "symbols/program.hpp"

namespace rankdbg::agent {

class LibraryEvents {
public:
    LibraryEvents(mi::Gdb& gdb, symbols::Program& program, int pid)
        : gdb_(gdb), program_(program), pid_(pid) {}

    // After a few unloads it hides the events, if `needless` still holds at that moment.
    Task<> unloaded(mi::ThreadId thread, std::function<bool()> needless);
    // GDB hears of libraries again, and learns which are loaded now. It must before anything is looked at.
    Task<> catchUp(mi::ThreadId thread);

private:
    mi::Gdb& gdb_;
    symbols::Program& program_;
    int pid_;
    int unloads_ = 0;
    bool hidden_ = false;
    int catchUps_ = 0; // those under way
};

} // namespace rankdbg::agent
