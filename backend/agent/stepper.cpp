#include "agent/stepper.hpp"

namespace rankdbg::agent {

Stepper::Stepper(Motion motion, int count, const Position& start, int level)
    : motion_(motion), remaining_(count) {
    aimFrom(start, level);
}

void Stepper::aimFrom(const Position& start, int level) {
    depth_ = start.depthOf(level);
    line_ = start.stack.placeAt(level).line;
}

bool Stepper::arrived(const Position& now, mi::Halt::Cause cause) const {
    if (motion_ == Motion::Finish) {
        return now.depth < depth_;
    }
    const auto level = now.stack.userLevel();
    if (!level || now.stack.gdbFrame(*level) != 0) {
        return false;
    }
    if (now.depth < depth_ || (stepping_ && cause == mi::Halt::Cause::StepEnd)) {
        return true;
    }
    if (now.depth > depth_) {
        return motion_ == Motion::Step && stepping_ && cause == mi::Halt::Cause::Breakpoint;
    }
    const auto line = now.stack.placeAt(*level).line;
    return motion_ == Motion::Until ? line > line_ : line != line_;
}

std::optional<StepMove> Stepper::advance(const Position& now, std::optional<mi::Halt::Cause> cause) {
    if (cause && arrived(now, *cause)) {
        if (--remaining_ == 0) {
            return std::nullopt;
        }
        aimFrom(now, 0);
    }
    stepping_ = false;
    if (motion_ == Motion::Finish) {
        return StepMove{mi::Move::Finish, now.depth - depth_};
    }
    const auto level = now.stack.userLevel();
    if (!level) {
        return StepMove{}; // past the end of main there is no line left to stop at
    }
    // Back to the goal's frame, or to the user's if the step has left that one.
    const int target = std::min(depth_, now.depthOf(*level));
    if (now.depth > target) {
        return StepMove{mi::Move::Finish, now.depth - target - 1};
    }
    stepping_ = true;
    if (motion_ == Motion::Until) {
        return StepMove{mi::Move::Until};
    }
    return StepMove{motion_ == Motion::Step ? mi::Move::Step : mi::Move::Next};
}

} // namespace rankdbg::agent
