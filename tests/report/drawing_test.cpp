// Reports made from simulated events, at sizes that this machine cannot run.
#include "cli/report/recorder.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace rankdbg::cli::report {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr int size = 16384;
const RankSet odd(Rank{9001});

Answers<ValueText> eachItsOwn() {
    Answers<ValueText> groups;
    for (int rank = 0; rank < size; ++rank) {
        groups.push_back(
            {RankSet(Rank{rank}), ValueText{odd.contains(Rank{rank}) ? "nan" : std::to_string(rank)}});
    }
    return groups;
}

TEST(Drawing, ALargeJobGivesASmallPageThatShowsItsOddRank) {
    const auto all = RankSet::firstN(size);
    const Place place{.function = "solve", .file = "a.c", .line = 3};
    const Stop crash{.reason = StopReason::Signal, .place = place, .signal = "SIGFPE"};
    const Groups<Failure> failures = {
        {odd, {.reason = crash.reason, .place = place, .signal = crash.signal}}};
    Recorder recorder("solver");
    recorder.add(event::Ready{all, size});
    recorder.add(Snapshot{.occasion = Occasion::Crash,
                          .suspects = odd,
                          .stops = {{all - odd, {.place = place}}, {odd, crash}},
                          .failures = failures,
                          .stacks = {{all, Backtrace{.frames = {{place}}}}},
                          .watches = {{WatchId{1}, "residual", eachItsOwn()}}});
    recorder.report().failures = failures;
    const auto page = toHtml(recorder.current());
    EXPECT_LT(page.size(), 200000U);
    EXPECT_THAT(page, AllOf(HasSubstr("<h1>Rank 9001 failed: SIGFPE in solve at a.c:3.</h1>"),
                            HasSubstr("class=\"cell failed\" title=\"rank 9001"),
                            HasSubstr("<title>rank 9001: nan")));
}

TEST(Drawing, AFloodKeepsItsEndAndSaysWhatItDropped) {
    constexpr int lines = 100000;
    Recorder recorder("solver");
    for (int line = 0; line < lines; ++line) {
        recorder.add(event::Output{odd, Stream::Stdout, fmt::format("line {}\n", line)});
    }
    const auto& report = recorder.current();
    EXPECT_EQ(report.output.dropped + std::ssize(report.output.last), lines);
    const auto text = toText(report);
    EXPECT_LT(text.size(), 300000U);
    EXPECT_THAT(text,
                AllOf(HasSubstr("[9001] line 99999\n"), HasSubstr("earlier pieces of output are left out")));
}

TEST(Drawing, ManySnapshotsNeverPushOutTheCrash) {
    Recorder recorder("solver");
    recorder.add(Snapshot{.occasion = Occasion::Crash});
    for (int count = 0; count < 50; ++count) {
        recorder.add(Snapshot{.occasion = Occasion::Signal});
    }
    EXPECT_EQ(recorder.report().snapshots.size(), 10U);
    EXPECT_EQ(recorder.report().mainSnapshot()->snapshot.occasion, Occasion::Crash);
}

TEST(Drawing, RanksThatDieAtTheTimeLimitAreNotTheHeadline) {
    Recorder recorder("solver");
    recorder.report().failures = {{odd, {.state = RankState::Exited, .signal = "SIGKILL"}}};
    EXPECT_EQ(recorder.current().verdict.headline, "Rank 9001 was killed by SIGKILL.");
    recorder.report().timeLimitReached = true;
    recorder.report().failures.push_back(
        {RankSet(Rank{1}), {.reason = StopReason::Abort, .cause = "mpi-error"}});
    EXPECT_EQ(recorder.current().verdict.outcome, Outcome::TimeLimit);
    EXPECT_THAT(recorder.current().verdict.details,
                testing::Contains(HasSubstr("Rank 1 failed: Fatal MPI error")));
}

TEST(Drawing, AnUnfinishedRunDoesNotPassInCi) {
    Recorder recorder("solver");
    EXPECT_THAT(toJunit(recorder.current()), HasSubstr("<error type=\"unfinished\""));
    recorder.report().exitStatus = 0;
    EXPECT_THAT(toJunit(recorder.current()), HasSubstr("failures=\"0\" errors=\"0\""));
}

TEST(Drawing, WhatIsNoReportOfOursIsRefusedByName) {
    const auto why = [](std::string_view text) { return fromJson(text).error().message; };
    EXPECT_THAT(why(R"({"format":"rankdbg-report","version":2})"), HasSubstr("version 2"));
    EXPECT_THAT(why("[1]"), HasSubstr("no report"));
    EXPECT_THAT(why(R"({"format":"rankdbg-report","version":1,"status":[{)"), HasSubstr("damaged"));
    EXPECT_THAT(why(R"({"format":"rankdbg-report","version":1,"status":[{"ranks":"x"}]})"),
                HasSubstr("\"status\""));
}

} // namespace
} // namespace rankdbg::cli::report
