// The moves of a step, on stacks that are made up.
#include "agent/control/stepper.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

namespace rankdbg::agent {
namespace {

// Function and line, the innermost first. Line 0 is code without debug information.
using MadeUpFrames = std::vector<std::pair<std::string, int>>;

class StepperMoves : public testing::Test {
protected:
    using Cause = mi::Halt::Cause;

    std::string begin(Motion motion, int count, const MadeUpFrames& frames, int level = 0) {
        const auto stack = stackOf(frames);
        const Position start{stack, stack.depth()};
        return text(stepper_.emplace(motion, count, start, level).advance(start, std::nullopt));
    }

    std::string halted(Cause cause, const MadeUpFrames& frames) {
        const auto stack = stackOf(frames);
        return text(stepper_->advance({stack, stack.depth()}, cause));
    }

private:
    static Stack stackOf(const MadeUpFrames& frames) {
        std::vector<mi::CodePoint> points;
        for (const auto& [function, line] : frames) {
            auto& place = points.emplace_back().place;
            place.function = function;
            if (line > 0) {
                place.file = "solver.c";
                place.line = line;
            }
        }
        return {points, Libraries(), false};
    }

    static std::string text(const std::optional<StepMove>& move) {
        if (!move) {
            return "arrived";
        }
        if (move->move == mi::Move::Finish) {
            return fmt::format("finish {}", move->frame);
        }
        return move->move == mi::Move::Next ? "next" : "another move";
    }

    std::optional<Stepper> stepper_;
};

TEST_F(StepperMoves, ACountTakesThatManyLines) {
    EXPECT_EQ(begin(Motion::Next, 2, {{"main", 10}}), "next");
    EXPECT_EQ(halted(Cause::StepEnd, {{"main", 11}}), "next");
    EXPECT_EQ(halted(Cause::StepEnd, {{"main", 12}}), "arrived");
}

TEST_F(StepperMoves, AFalseConditionInACalleeDoesNotEndTheStep) {
    EXPECT_EQ(begin(Motion::Next, 1, {{"main", 10}}), "next");
    EXPECT_EQ(halted(Cause::Breakpoint, {{"inner", 3}, {"outer", 6}, {"main", 10}}), "finish 1");
    EXPECT_EQ(halted(Cause::Returned, {{"main", 10}}), "next");
    EXPECT_EQ(halted(Cause::StepEnd, {{"main", 11}}), "arrived");
}

TEST_F(StepperMoves, AStepThatStartsInsideMpiLeavesItFirst) {
    EXPECT_EQ(begin(Motion::Next, 1, {{"PMPI_Recv", 0}, {"main", 10}}, 1), "finish 0");
    EXPECT_EQ(halted(Cause::Returned, {{"main", 11}}), "arrived");
}

TEST_F(StepperMoves, FinishLeavesItsOwnCallOfARecursiveFunction) {
    EXPECT_EQ(begin(Motion::Finish, 1, {{"walk", 5}, {"main", 10}}), "finish 0");
    EXPECT_EQ(halted(Cause::Breakpoint, {{"walk", 3}, {"walk", 5}, {"main", 10}}), "finish 1");
    EXPECT_EQ(halted(Cause::Returned, {{"main", 10}}), "arrived");
}

} // namespace
} // namespace rankdbg::agent
