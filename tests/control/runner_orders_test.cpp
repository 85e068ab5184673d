// The rules of one rank's run control hold in any order of what the user, the process and GDB do.
#include "control/fake_rank.hpp"

#include <gmock/gmock.h>
#include <numeric>
#include <random>
#include <set>

namespace rankdbg::test {
namespace {

class RandomSession {
public:
    explicit RandomSession(unsigned seed) : random_(seed), rank(1 + draw(3)) {}

    void act() {
        const auto threads = rank.threads();
        const int thread =
            threads.empty() ? 1 : threads[static_cast<std::size_t>(draw(static_cast<int>(threads.size())))];
        const std::vector<std::pair<int, std::function<void()>>> actions = {
            {120, [&] { rank.takeCommand(); }},
            {120, [&] { rank.deliverEvent(); }},
            {60, [&] { rank.answerQuestion(); }},
            {10, [&] { rank.runTimers(); }},
            {15, [&] { resumes += rank.resume() ? 1 : 0; }},
            {15, [&] { resumes += rank.step(thread, 1 + draw(3), std::chrono::hours(draw(2))) ? 1 : 0; }},
            {8, [&] { rank.runner.interrupt(); }},
            {25, [&] { rank.hit(thread, draw(2) == 0); }},
            {25, [&] { rank.finishMove(thread); }},
            {6, [&] { rank.spawn(thread); }},
            {6, [&] { rank.endThread(thread); }},
            {1, [&] { rank.exit(); }},
        };
        int left = draw(std::accumulate(actions.begin(), actions.end(), 0,
                                        [](int sum, const auto& one) { return sum + one.first; }));
        std::ranges::find_if(actions, [&](const auto& action) {
            return (left -= action.first) < 0;
        })->second();
    }

private:
    int draw(int below) { return static_cast<int>(random_() % static_cast<unsigned>(below)); }

    std::mt19937 random_;

public:
    FakeRank rank;
    int resumes = 0;
};

TEST(RunnerInAnyOrder, ReportsEachRunOnceWithEveryThreadHaltedAndLosesNoHit) {
    std::set<agent::RunState> states;
    std::set<StopReason> reasons;
    for (unsigned seed = 1; seed <= 1000; ++seed) {
        SCOPED_TRACE(testing::Message() << "seed " << seed);
        RandomSession session(seed);
        FakeRank& rank = session.rank;
        for (int action = 0; action < 300; ++action) {
            session.act();
            const auto state = rank.runner.state();
            states.insert(state);
            const int unreported = session.resumes - static_cast<int>(rank.stops.size());
            ASSERT_EQ(unreported,
                      state == agent::RunState::Stopped || (agent::hasEnded(state) && unreported == 0) ? 0
                                                                                                       : 1);
        }
        rank.runner.interrupt();
        const auto waiting = rank.runner.untilStopped();
        rank.drain();
        ASSERT_TRUE(waiting.done()) << "an interrupt always ends in a stop or an exit";
        ASSERT_THAT(rank.running(), testing::IsEmpty());
        ASSERT_EQ(rank.runsEnded, session.resumes);
        ASSERT_THAT(rank.faults, testing::IsEmpty());
        for (const auto& stop : rank.stops) {
            reasons.insert(stop.reason);
        }
    }
    using enum agent::RunState;
    EXPECT_THAT(states, testing::ElementsAre(Stopped, Running, Interrupting, Halting, Exited));
    EXPECT_THAT(reasons,
                testing::ElementsAre(StopReason::Breakpoint, StopReason::Step, StopReason::Interrupt));
}

} // namespace
} // namespace rankdbg::test
