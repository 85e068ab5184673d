// One rank's run control, against a stand-in for GDB.
#include "control/fake_rank.hpp"

#include <gmock/gmock.h>

namespace rankdbg::test {
namespace {

using agent::RunState;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr std::chrono::hours forEver(1);

class Runner : public testing::Test {
protected:
    void TearDown() override { // NOLINT(readability-identifier-naming)
        rank.runner.end(RunState::Lost);
        rank.drain();
        EXPECT_THAT(rank.faults, IsEmpty());
    }

    // The reasons of the stops so far, once all that is under way is done.
    std::vector<StopReason> reasons() {
        rank.drain();
        std::vector<StopReason> all(rank.stops.size());
        std::ranges::transform(rank.stops, all.begin(), &Stop::reason);
        return all;
    }

    FakeRank rank{3};
};

TEST_F(Runner, OneThreadsHitStopsThemAllAndIsReportedOnce) {
    ASSERT_TRUE(rank.resume());
    EXPECT_FALSE(rank.resume()) << "it runs already";
    rank.drain();
    EXPECT_THAT(rank.running(), ElementsAre(1, 2, 3));
    rank.hit(2, true);
    EXPECT_THAT(reasons(), ElementsAre(StopReason::Breakpoint));
    EXPECT_EQ(rank.runner.state(), RunState::Stopped);
    EXPECT_EQ(rank.runsEnded, 1);
}

TEST_F(Runner, AFalseConditionIsNoStop) {
    rank.resume();
    rank.drain();
    rank.hit(2, false);
    EXPECT_THAT(reasons(), IsEmpty());
    EXPECT_THAT(rank.running(), ElementsAre(1, 2, 3));
}

TEST_F(Runner, ASecondThreadsHitIsTheNextStopWithoutAnyMove) {
    rank.resume();
    rank.drain();
    rank.hit(2, true);
    rank.hit(3, true);
    rank.drain();
    rank.resume();
    EXPECT_THAT(reasons(), ElementsAre(StopReason::Breakpoint, StopReason::Breakpoint));
    EXPECT_EQ(rank.stops.back().breakpoint, BreakpointId{3});
}

TEST_F(Runner, AHitThatCrossesAnInterruptIsTheStop) {
    rank.resume();
    rank.drain();
    rank.runner.interrupt();
    rank.hit(3, true);
    EXPECT_THAT(reasons(), ElementsAre(StopReason::Breakpoint));
}

TEST_F(Runner, AnInterruptOfAStoppedRankDoesNotReachItsNextRun) {
    rank.runner.interrupt();
    rank.resume();
    EXPECT_THAT(reasons(), IsEmpty());
    rank.runner.interrupt();
    EXPECT_THAT(reasons(), ElementsAre(StopReason::Interrupt));
}

TEST_F(Runner, AThreadThatIsBornDuringAnInterruptIsHaltedToo) {
    rank.resume();
    rank.drain();
    rank.runner.interrupt();
    rank.spawn(1);
    EXPECT_THAT(reasons(), ElementsAre(StopReason::Interrupt));
    EXPECT_THAT(rank.threads(), ElementsAre(1, 2, 3, 4));
}

TEST_F(Runner, AStepMovesOneThreadAndSurvivesAFalseCondition) {
    rank.step(2, 1, forEver);
    rank.drain();
    EXPECT_THAT(rank.running(), ElementsAre(2));
    rank.hit(2, false);
    EXPECT_THAT(reasons(), IsEmpty());
    rank.finishMove(2);
    EXPECT_THAT(reasons(), ElementsAre(StopReason::Step));
}

TEST_F(Runner, ALongStepFreesTheOtherThreads) {
    rank.step(2, 1, {});
    rank.drain();
    rank.runTimers();
    rank.drain();
    EXPECT_THAT(rank.running(), ElementsAre(1, 2, 3));
    rank.finishMove(2);
    EXPECT_THAT(reasons(), ElementsAre(StopReason::Step));
}

TEST_F(Runner, WhenTheSteppingThreadEndsTheRankContinues) {
    rank.step(2, 1, forEver);
    rank.drain();
    rank.endThread(2);
    EXPECT_THAT(reasons(), IsEmpty());
    EXPECT_THAT(rank.running(), ElementsAre(1, 3));
    rank.hit(1, true);
    rank.drain();
    EXPECT_EQ(rank.runsEnded, 1) << "the step's breakpoints are still removed";
}

TEST_F(Runner, AMoveThatGdbRefusesIsAStopThatSaysWhy) {
    rank.refusal = "Cannot insert breakpoint 1.";
    rank.resume();
    ASSERT_THAT(reasons(), ElementsAre(StopReason::Interrupt));
    EXPECT_EQ(rank.stops[0].note, "GDB cannot run this rank: Cannot insert breakpoint 1.");
}

TEST_F(Runner, AnExitIsNoStopAndEndsTheWaitForOne) {
    rank.resume();
    rank.drain();
    const auto waiting = rank.runner.untilStopped();
    EXPECT_FALSE(waiting.done());
    rank.exit();
    EXPECT_THAT(reasons(), IsEmpty());
    EXPECT_TRUE(waiting.done());
    EXPECT_FALSE(rank.resume());
    EXPECT_FALSE(rank.runner.end(RunState::Lost));
    EXPECT_EQ(rank.runner.state(), RunState::Exited);
}

TEST_F(Runner, AMoveByOneOfGdbsOwnCommandsIsANewStop) {
    rank.runByGdb(1);
    rank.drain();
    EXPECT_EQ(rank.runner.state(), RunState::RunByGdb);
    EXPECT_FALSE(rank.resume());
    rank.finishMove(1);
    EXPECT_THAT(reasons(), ElementsAre(StopReason::Step));
    rank.runByGdb(1);
    rank.drain();
    rank.runner.interrupt();
    EXPECT_THAT(reasons(), ElementsAre(StopReason::Step, StopReason::Interrupt));
}

} // namespace
} // namespace rankdbg::test
