// When the session publishes stops, and when it interrupts the other ranks. No time passes in these tests.
#include "base/durations.hpp"
#include "session/control/silent_halts.hpp"
#include "session/control/stop_policy.hpp"

#include <gmock/gmock.h>
#include <random>

namespace rankdbg::session {
namespace {

using namespace std::chrono_literals;
using Action = StopPolicy::Decision::Action;

constexpr StopPolicy::Time zero{};
constexpr auto grace = 200ms;

RankSet set(std::string_view text) {
    return RankSet::parse(text).value();
}

TEST(StopPolicy, PublishesAtOnceWhenNoRankRuns) {
    StopPolicy policy(grace);
    EXPECT_EQ(policy.decide({}, zero).action, Action::None) << "nothing has arrived";
    policy.arrived(StopMode::All, zero);
    EXPECT_EQ(policy.decide({}, zero).action, Action::Publish);
}

TEST(StopPolicy, EachArrivalRenewsTheGraceBeforeAnAllStop) {
    StopPolicy policy(grace);
    policy.arrived(StopMode::All, zero);
    EXPECT_EQ(policy.decide(set("1-3"), zero).askAgain, zero + grace);
    policy.arrived(StopMode::Single, zero + 150ms);
    EXPECT_EQ(policy.decide(set("2-3"), zero + grace).action, Action::None);
    EXPECT_EQ(policy.decide(set("2-3"), zero + 350ms).action, Action::InterruptAll);
    EXPECT_EQ(policy.decide(set("3"), zero + 1s).action, Action::None);
    EXPECT_EQ(policy.decide(set("3"), zero + 350ms + durations::ranksHalt).action, Action::Publish)
        << "a rank that does not halt hides no other";
}

TEST(StopPolicy, ASingleStopOrAnExitInterruptsNobody) {
    for (const auto hit : {std::optional(StopMode::Single), std::optional<StopMode>()}) {
        StopPolicy policy(grace);
        policy.arrived(hit, zero);
        EXPECT_EQ(policy.decide(set("1"), zero + grace).action, Action::Publish);
    }
}

TEST(StopPolicy, AStepIsPublishedAsSoonAsItsRanksAreInUnlessOneHit) {
    for (const auto hit : {std::optional<StopMode>(), std::optional(StopMode::All)}) {
        StopPolicy policy(grace);
        policy.expect(set("0-2"));
        policy.resumed(set("2"), zero); // refused
        policy.arrived(hit, zero);
        EXPECT_EQ(policy.decide(set("1,5"), zero).action, Action::None);
        EXPECT_EQ(policy.decide(set("5"), zero).action, hit ? Action::None : Action::Publish);
    }
}

// Ranks stop, step and go on at random times, and some never halt.
TEST(StopPolicy, InAnyOrderEveryStopIsPublishedInTimeAndOnlyAnAllStopInterrupts) {
    std::array<int, 3> taken{};
    for (unsigned seed = 1; seed <= 2000; ++seed) {
        SCOPED_TRACE(testing::Message() << "seed " << seed);
        std::mt19937 random(seed);
        StopPolicy policy(grace);
        auto running = RankSet::firstN(8);
        auto now = zero;
        std::optional<StopPolicy::Time> oldest; // of the arrivals that are not yet published
        std::optional<StopPolicy::Time> alarm;
        bool allStop = false;
        bool interrupted = false;
        for (int turn = 0; turn < 60; ++turn) {
            const auto next =
                now + std::chrono::milliseconds(random() % 2 == 0 ? random() % 150 : random() % 2000);
            now = std::min(alarm.value_or(next), next);
            const RankSet rank(Rank{static_cast<int>(random() % 8)});
            if (now == next && running.intersects(rank)) {
                const auto hit =
                    std::array<std::optional<StopMode>, 3>{{{}, StopMode::Single, StopMode::All}}.at(
                        random() % 3);
                running -= rank;
                policy.arrived(hit, now);
                oldest = oldest.value_or(now);
                allStop = allStop || hit == StopMode::All;
            } else if (now == next && !oldest) {
                running |= rank;
                policy.expect(random() % 2 == 0 ? rank : RankSet());
                policy.resumed({}, now);
            }
            const auto decision = policy.decide(running, now);
            ++taken.at(static_cast<std::size_t>(decision.action));
            alarm = decision.askAgain;
            ASSERT_LE(now - oldest.value_or(now), durations::longestGathering + durations::ranksHalt);
            if (decision.action == Action::Publish) {
                ASSERT_TRUE(oldest);
                ASSERT_TRUE(!allStop || interrupted || running.empty());
                policy.published(running);
                oldest.reset();
                allStop = interrupted = false;
                continue;
            }
            ASSERT_EQ(alarm > now, oldest.has_value()) << "it asks to be woken exactly while something waits";
            if (decision.action == Action::InterruptAll) {
                ASSERT_TRUE(allStop && !std::exchange(interrupted, true));
                policy.expect(running);
            }
        }
    }
    EXPECT_THAT(taken, testing::Each(testing::Gt(1000)));
}

TEST(SilentHalts, HidesOnlyTheHaltsThatItAskedFor) {
    SilentHalts silent;
    silent.begin(set("0-3"));
    Groups<Stop> stops = {{set("0-1,5"), {StopReason::Interrupt}}, {set("2"), {StopReason::Breakpoint}}};
    silent.intercept(stops);
    EXPECT_EQ(ranksOf(stops), set("2,5"));
    EXPECT_EQ(ranksOf(silent.handOver(set("1"))), set("1")) << "an all-stop takes a halted rank over";
    EXPECT_EQ(silent.takeFinished(), RankSet());
    silent.end();
    EXPECT_EQ(silent.takeFinished(), set("0"));

    Groups<Stop> late = {{set("3"), {StopReason::Interrupt}}};
    silent.intercept(late);
    EXPECT_TRUE(late.empty());
    EXPECT_EQ(silent.takeFinished(), set("3"));
}

} // namespace
} // namespace rankdbg::session
