// One rank's watchpoints and system call catchpoints. Unlike a breakpoint, each belongs to one process in
// GDB.
#pragma once

#include "agent/breakpoints/breakpoints.hpp"
#include "agent/evaluation/evaluator.hpp"

namespace rankdbg::agent {

class Watchpoints {
public:
    Watchpoints(mi::Gdb& gdb, Evaluator& evaluator, Rank rank)
        : gdb_(gdb), evaluator_(evaluator), rank_(rank) {}

    // Creates or changes it. Only a new watchpoint needs the frame, which a running rank does not have.
    Task<Result<>> set(BreakpointId id, Breakpoints::Spec spec, mi::ThreadId thread,
                       Result<Evaluation> frame);
    void remove(BreakpointId id);
    [[nodiscard]] bool has(BreakpointId id) const { return watchpoints_.contains(id); }

    struct Trigger {
        BreakpointId id;
        std::string note;
        bool expired = false; // the watched variable's function has returned
    };
    Task<std::optional<Trigger>> classify(mi::Halt halt);

    // After a command for GDB itself, which may have deleted or changed them.
    Task<> restore(mi::ThreadId thread);

private:
    // The frame that a watched local lives in.
    struct Home {
        mi::ThreadId thread;
        int depth = 0;
        std::optional<std::string> function;
    };
    struct Entry {
        BreakpointId id;
        Breakpoints::Spec spec;
        std::optional<mi::BreakpointNumber> number; // absent while it is disabled
        std::string pointer;                      // a convenience variable that points to the watched memory
        std::function<std::string(Frames&)> show; // for Fortran, whose types GDB is not told
        Evaluation aimedIn;
        std::string value;
        std::optional<Home> home;
    };

    Task<Result<>> aim(Entry& entry, Evaluation how);
    Task<std::string> valueOf(Entry entry, mi::ThreadId thread);
    Task<Result<>> insert(Entry& entry, mi::ThreadId thread);
    Task<std::optional<Home>> homeOf(mi::Address address, mi::Context context);
    Task<std::optional<Home>> frameAt(mi::ThreadId thread, int depth);

    mi::Gdb& gdb_;
    Evaluator& evaluator_;
    Rank rank_;
    std::map<BreakpointId, Entry> watchpoints_;
};

} // namespace rankdbg::agent
