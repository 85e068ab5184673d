#include "client/breakpoints.hpp"
#include "client/job.hpp"
#include "client/time_series.hpp"
#include "client/watch_table.hpp"
#include "ranks.hpp"

#include <gtest/gtest.h>
#include <random>

namespace rankdbg::client {
namespace {

Job runningJob() {
    Job job;
    job.apply(event::Ready{ranks("0-7"), 16, {{ranks("0-3"), {"a"}}, {ranks("4-7"), {"b"}}}});
    job.apply(event::Settled{});
    job.apply(event::Running{job.ranks});
    return job;
}

TEST(WatchTable, ARankIsOddOnlyAmongThoseOfItsStop) {
    WatchTableBuilder builder;
    const auto odd = [&](const Answers<ValueText>& groups) {
        return builder.apply(event::Watch{{1}, "x", groups})->columns.at(0)->odd.toString();
    };
    builder.apply(event::Ready{ranks("0-3")});
    EXPECT_EQ(odd({{ranks("0-3"), ValueText{"1"}}}), "");
    builder.apply(event::Running{ranks("0-3")});
    builder.apply(event::Stopped{ranks("2")});
    EXPECT_EQ(odd({{ranks("2"), ValueText{"2"}}}), "") << "the others run, and their values are old";
    builder.apply(event::Stopped{ranks("0-1,3")});
    EXPECT_EQ(odd({{ranks("0-2"), ValueText{"(double *) 0x55d4c2a07f10"}},
                   {ranks("3"), ValueText{"(double *) 0x5602b9917f90"}}}),
              "");
    EXPECT_EQ(odd({{ranks("0-2"), ValueText{"(double *) 0x55d4c2a07f10"}},
                   {ranks("3"), ValueText{"(double *) 0x0"}}}),
              "3");
}

TEST(TimeSeries, StaysBoundedAndKeepsItsExtremes) {
    TimeSeries few(ranks("0-1"));
    for (int time = 1; time <= 100'000; ++time) {
        few.add(time, Rank{1}, time == 77'777 ? -5 : 1);
    }
    const auto& line = few.lines().at(1);
    EXPECT_LE(std::ssize(line), TimeSeries::mostSamples);
    EXPECT_EQ(line.at(77'776 / few.stride()).least, -5);

    TimeSeries many(ranks("0-999"));
    many.add(1, ranks("0-997"), 1);
    many.add(1, ranks("998"), 1000);
    many.add(1, ranks("999"), std::nan(""));
    ASSERT_EQ(many.lines().size(), 1U);
    EXPECT_EQ(many.lines()[0].at(0).mean(), 2);
    EXPECT_EQ(many.lines()[0].at(0).notFinite, 1);
}

TEST(Job, IsUnsettledFromAStopOrAnEndUntilTheSessionSaysOtherwise) {
    for (const auto& event : std::vector<Event>{event::Ready{ranks("0-7")}, event::Stopped{ranks("1")},
                                                event::Exited{ranks("1")}, event::Lost{ranks("1")}}) {
        auto job = runningJob();
        EXPECT_TRUE(job.settled());
        job.apply(event);
        job.apply(event::Watch{});
        job.apply(event::Running{ranks("2")});
        EXPECT_FALSE(job.settled());
        job.apply(event::Settled{});
        EXPECT_TRUE(job.settled());
    }
}

TEST(Job, JoinsRanksThatStopAlike) {
    auto job = runningJob();
    const Stop hit{.reason = StopReason::Breakpoint, .place = {.line = 41}};
    job.apply(event::Stopped{ranks("1"), hit});
    job.apply(event::Stopped{ranks("2-4"), {.place = {.line = 7}}});
    job.apply(event::Stopped{ranks("6"), hit});
    EXPECT_EQ(job.stopOf(Rank{6})->ranks.toString(), "1,6");
    EXPECT_EQ(job.stopOf(Rank{0}), nullptr);
    EXPECT_EQ(job.stops().size(), 2);
    EXPECT_EQ(job.running().toString(), "0,5,7");
    EXPECT_EQ(job.hostOf(Rank{6}), "b");
}

TEST(Job, GivesEachRankItsLastStateInAnyOrderOfEvents) {
    auto job = runningJob();
    std::vector<RunState> expected(8, {RankState::Running});
    std::mt19937 random(1);
    const auto below = [&](unsigned limit) { return static_cast<int>(random() % limit); };
    for (int round = 0; round < 500; ++round) {
        const auto some = RankSet(Rank{below(8)}) | RankSet(Rank{below(8)}) | RankSet(Rank{below(8)});
        const Stop stop{.place = {.line = below(3)}};
        const Exit exit{.code = below(2)};
        const std::vector<std::pair<Event, RunState>> moves = {
            {event::Running{some}, {RankState::Running}},
            {event::Stopped{some, stop}, {RankState::Stopped, stop}},
            {event::Exited{some, exit}, {RankState::Exited, {}, exit}},
            {event::Lost{some}, {RankState::Lost}}};
        const auto& [event, after] = moves[below(4)];
        job.apply(event);
        for (const Rank rank : some.list()) {
            expected[rank.value] = after;
        }
        int listed = 0;
        for (const auto& [those, status] : job.statuses) {
            listed += those.size();
            for (const Rank rank : those.list()) {
                ASSERT_TRUE(status == expected[rank.value] && job.inState(status.state).contains(rank))
                    << round;
            }
        }
        ASSERT_EQ(listed, 8);
        ASSERT_EQ(job.live().size() + job.inState(RankState::Exited).size() +
                      job.inState(RankState::Lost).size(),
                  8);
    }
}

TEST(Job, KeepsOnlyItsAllocationAndBreakpointsOverARestart) {
    auto job = runningJob();
    job.apply(event::Job{"slurm", "12", JobState::Running});
    job.apply(event::Breakpoints{{{.number = {1}}}});
    job.restart();
    EXPECT_EQ(job.allocation->id, "12");
    EXPECT_EQ(job.breakpoints.size(), 1);
    EXPECT_TRUE(job.ranks.empty() && job.statuses.empty() && !job.anyLives());
}

TEST(Job, GivesABreakpointWithoutAModeTheSessions) {
    auto job = runningJob();
    job.apply(event::Settings{ranks("2"), StopMode::Single});
    job.apply(event::Breakpoints{{{.number = {1}}, {.number = {2}, .stop = StopMode::All}}});
    EXPECT_EQ(job.stopModeOf(BreakpointId{1}), StopMode::Single);
    EXPECT_EQ(job.stopModeOf(BreakpointId{2}), StopMode::All);
    EXPECT_EQ(job.stopModeOf(std::nullopt), StopMode::Single);
}

TEST(BreakpointInfo, IsWhereItWaitsUntilSomeRankHasIt) {
    BreakpointInfo breakpoint{.location = "/src/b.c:9",
                              .groups = {{ranks("0"), BreakpointPlace{.pending = true}}}};
    EXPECT_TRUE(isPending(breakpoint));
    EXPECT_EQ(firstPlaceOf(breakpoint), nullptr);
    EXPECT_EQ(placesOf(breakpoint).at(0).line, 9);

    breakpoint.groups.push_back({ranks("1"), fail("Its GDB has gone.")});
    breakpoint.groups.push_back({ranks("2"), BreakpointPlace{{.line = 11, .path = "/src/b.c"}}});
    EXPECT_FALSE(isPending(breakpoint));
    EXPECT_EQ(firstPlaceOf(breakpoint)->place.line, 11);
    ASSERT_EQ(placesOf(breakpoint).size(), 1);
    EXPECT_EQ(placesOf(breakpoint)[0].line, 11);
}

TEST(WatchTable, KeepsTheLastValueOfARunningRankAndLeavesFreeingToItsOwner) {
    std::vector<std::function<void()>> toFree;
    {
        WatchTableBuilder builder([&](std::function<void()> free) { toFree.push_back(std::move(free)); });
        builder.apply(event::Ready{ranks("0-1")});
        builder.apply(event::Watch{{1}, "n", {{ranks("0-1"), ValueText{"1"}}}});
        builder.apply(event::Running{ranks("0-1")});
        builder.apply(event::Stopped{ranks("0")});
        const auto table = builder.apply(event::Watch{
            {1},
            "n",
            {{ranks("0"), ValueText{"2"}}, {ranks("1"), fail(ErrorKind::Running, "It is running.")}}});
        const auto& column = *table->columns.at(0);
        EXPECT_EQ(column.at(Rank{0})->text + column.at(Rank{1})->text, "21");
        EXPECT_EQ(column.changed, std::vector({true, false}));
    }
    EXPECT_EQ(toFree.size(), 3); // the tables, which still hold their columns
    while (!toFree.empty()) {
        for (const auto& free : std::exchange(toFree, {})) {
            free();
        }
    }
}

} // namespace
} // namespace rankdbg::client
