// Decides, move by move, how one thread gets through a `next`, `step`, `until` or `finish`.
//
// GDB alone would do for a thread in the user's code that nothing disturbs. But it may start inside MPI,
// and a breakpoint whose condition is false makes GDB forget the step. So the goal is kept here as a
// stack depth and a line, and each halt is held against it.
#pragma once

#include "agent/control/step_plan.hpp"
#include "agent/stack/stack.hpp"
#include "api/commands/running.hpp"

namespace rankdbg::agent {

// Where a thread is. Depths count GDB's frames from the outermost, which is 1.
struct Position {
    const Stack& stack;
    int depth;
    std::optional<mi::Address>
        body;                  // the first statement, while the thread is in a Fortran procedure's set-up
    bool inDetour = false;     // in code that is filed under a line which is not about to run
    bool skipsLibrary = false; // in the C++ standard library, which `step` is to pass over

    [[nodiscard]] int depthOf(int level) const { return depth - stack.gdbFrame(level); }
};

class Stepper {
public:
    // `level` is the frame that the motion acts on.
    Stepper(Motion motion, int count, const Position& start, int level);

    // Nothing when the thread has arrived. `cause` is why it halted, absent before its first move.
    std::optional<StepMove> advance(const Position& now, std::optional<mi::Halt::Cause> cause);
    [[nodiscard]] int startDepth() const { return depth_; }

private:
    void aimFrom(const Position& start, int level);
    [[nodiscard]] std::optional<int> ownLevel(const Position& now) const;
    [[nodiscard]] bool enteredFromGoal(const Position& now) const;
    [[nodiscard]] bool arrived(const Position& now, mi::Halt::Cause cause) const;

    Motion motion_;
    int remaining_;
    int depth_ = 0;
    std::optional<int> line_;
    bool stepping_ = false; // the last move was the step itself, not a return to the goal's frame
    bool entering_ = false; // it has arrived in a procedure, and is on its way to the first statement
    bool startedInLibrary_ = false;
    bool returnedToLibrary_ = false; // from a callback, which the library may call again
};

} // namespace rankdbg::agent
