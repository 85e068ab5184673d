// How a runner learns the moves of one step.
#pragma once

#include "mi/execution.hpp"

namespace rankdbg::agent {

struct StepMove {
    mi::Move move = mi::Move::Continue;
    int frame = 0;                 // the one that Finish leaves
    std::optional<mi::Address> to; // for Until
};

class StepPlan {
public:
    // The next move, or the stop at which the step ends.
    using Next = std::variant<StepMove, Stop>;

    virtual ~StepPlan() = default;
    // The stepping thread is halted. `halt` is absent if the thread has not moved since the last call.
    virtual Task<Next> advance(std::optional<mi::Halt> halt) = 0;
};

} // namespace rankdbg::agent
