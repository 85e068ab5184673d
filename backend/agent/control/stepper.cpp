#include "agent/control/stepper.hpp"
#include "mi/standard_library.hpp"

namespace rankdbg::agent {
namespace {

bool inLibrary(const Stack& stack, int level) {
    return level < std::ssize(stack.frames()) &&
           mi::inStandardLibrary(stack.placeAt(level).function.value_or(""));
}

// The first level from this one outwards that is not the C++ standard library's.
int beyondLibrary(const Stack& stack, int level) {
    while (inLibrary(stack, level) && level + 1 < std::ssize(stack.frames())) {
        ++level;
    }
    return level;
}

} // namespace

Stepper::Stepper(Motion motion, int count, const Position& start, int level)
    : motion_(motion), remaining_(count), startedInLibrary_(inLibrary(start.stack, level)) {
    aimFrom(start, level);
}

void Stepper::aimFrom(const Position& start, int level) {
    depth_ = start.depthOf(level);
    line_ = start.stack.placeAt(level).line;
    returnedToLibrary_ = false;
}

// The innermost frame in which the step may end.
std::optional<int> Stepper::ownLevel(const Position& now) const {
    const auto level = now.stack.userLevel();
    return level && now.skipsLibrary && !startedInLibrary_ ? beyondLibrary(now.stack, *level) : level;
}

// Whether a `step` has got here by calls that it is to follow. It has not if the user skips a caller.
bool Stepper::enteredFromGoal(const Position& now) const {
    if (inLibrary(now.stack, 1)) {
        return (returnedToLibrary_ || (stepping_ && now.depth > depth_)) &&
               now.depthOf(beyondLibrary(now.stack, 1)) <= depth_;
    }
    return stepping_ && now.depth > depth_;
}

bool Stepper::arrived(const Position& now, mi::Halt::Cause cause) const {
    if (motion_ == Motion::Finish) {
        return now.depth < depth_;
    }
    const auto level = ownLevel(now);
    if (!level || now.stack.gdbFrame(*level) != 0) {
        return false;
    }
    if (now.depth < depth_ || (entering_ && now.depth == depth_) ||
        (stepping_ && cause == mi::Halt::Cause::StepEnd)) {
        return true;
    }
    if (motion_ == Motion::Step && cause == mi::Halt::Cause::Breakpoint && enteredFromGoal(now)) {
        return true;
    }
    const auto line = now.stack.placeAt(*level).line;
    return now.depth == depth_ && (motion_ == Motion::Until ? line > line_ : line != line_);
}

std::optional<StepMove> Stepper::advance(const Position& now, std::optional<mi::Halt::Cause> cause) {
    if (cause && arrived(now, *cause)) {
        const bool passing = motion_ != Motion::Finish && (now.body || now.inDetour);
        if (!passing && --remaining_ == 0) {
            return std::nullopt;
        }
        entering_ = passing && now.body;
        if (!passing || now.depth != depth_) {
            aimFrom(now, 0);
        }
    }
    stepping_ = false;
    if (motion_ == Motion::Finish) {
        return StepMove{mi::Move::Finish, now.depth - depth_};
    }
    const auto level = ownLevel(now);
    if (!level) {
        return StepMove{}; // past the end of main there is no line left to stop at
    }
    // Back to the goal's frame, or to the user's if the step has left that one.
    const int target = std::min(depth_, now.depthOf(*level));
    returnedToLibrary_ = returnedToLibrary_ || (now.skipsLibrary && target < depth_);
    if (now.depth > target) {
        return StepMove{mi::Move::Finish, now.depth - target - 1};
    }
    if (entering_) {
        return StepMove{.move = mi::Move::Until, .to = now.body};
    }
    stepping_ = true;
    if (motion_ == Motion::Until) {
        return StepMove{mi::Move::Until};
    }
    return StepMove{motion_ == Motion::Step ? mi::Move::Step : mi::Move::Next};
}

} // namespace rankdbg::agent
