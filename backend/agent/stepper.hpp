// Decides, move by move, how one thread gets through a `next`, `step`, `until` or `finish`.
//
// GDB alone would do for a thread in the user's code that nothing disturbs. But it may start inside MPI,
// and a breakpoint whose condition is false makes GDB forget the step. So the goal is kept here as a
// stack depth and a line, and each halt is held against it.
#pragma once

#include "agent/stack.hpp"
#include "mi/gdb.hpp"
#include "model/commands.hpp"

namespace rankdbg::agent {

// Where a thread is. Depths count GDB's frames from the outermost, which is 1.
struct Position {
    const Stack& stack;
    int depth;

    [[nodiscard]] int depthOf(int level) const { return depth - stack.gdbFrame(level); }
};

struct StepMove {
    mi::Move move = mi::Move::Continue;
    int frame = 0; // the one that Finish leaves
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
    [[nodiscard]] bool arrived(const Position& now, mi::Halt::Cause cause) const;

    Motion motion_;
    int remaining_;
    int depth_ = 0;
    std::optional<int> line_;
    bool stepping_ = false; // the last move was the step itself, not a return to the goal's frame
};

} // namespace rankdbg::agent
