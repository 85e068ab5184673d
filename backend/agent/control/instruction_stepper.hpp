// Decides, move by move, how one thread gets through a `stepi` or `nexti`.
#pragma once

#include "agent/control/stepper.hpp"

namespace rankdbg::agent {

class InstructionStepper {
public:
    // With `returnTo`, the first step is the return to that stack depth.
    InstructionStepper(Motion motion, int count, std::optional<int> returnTo)
        : overCalls_(motion == Motion::Nexti), remaining_(count), returnTo_(returnTo) {}

    // Nothing when the thread has arrived. `moved` is false before its first move.
    std::optional<StepMove> advance(int depth, bool moved) {
        // A breakpoint whose condition is false makes GDB forget a `nexti` inside the call.
        if (returnTo_ && depth > *returnTo_) {
            return StepMove{mi::Move::Finish, depth - *returnTo_ - 1};
        }
        if (moved && --remaining_ == 0) {
            return std::nullopt;
        }
        returnTo_ = overCalls_ ? std::optional(depth) : std::nullopt;
        return StepMove{overCalls_ ? mi::Move::NextInstruction : mi::Move::StepInstruction};
    }

private:
    bool overCalls_;
    int remaining_;
    std::optional<int> returnTo_;
};

} // namespace rankdbg::agent
