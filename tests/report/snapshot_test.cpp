// Snapshots of a job that runs: on request, on signals, and before the time limit.
#include "report/fixture.hpp"

#include "sites/site.hpp"

#include <csignal>
#include <fmt/core.h>

namespace rankdbg::test {
namespace {

bool hasSnapshot(const cli::report::Report& report, Occasion occasion) {
    return std::ranges::any_of(report.snapshots,
                               [&](const auto& one) { return one.snapshot.occasion == occasion; });
}

Debugger unattended(const Sandbox& sandbox) {
    return {sandbox, sandbox.command({product("rankdbg"), "--json", "--batch", "--report", "r.json", "-n",
                                      "2", program("ring"), "forever"})};
}

void awaitLooping(Debugger& job) {
    job.await<event::Output>([](const auto& output) { return output.ranks.contains(Rank{0}); });
    job.await<event::Output>([](const auto& output) { return output.ranks.contains(Rank{1}); });
}

TEST(Snapshots, LeaveRanksRunningOrInTheirFrames) {
    const Sandbox sandbox;
    Debugger job(sandbox, {"--stop", "single", "-n", "2", program("ring"), "forever"});
    job.must("on 0 tbreak idle");
    job.must("continue");
    awaitLooping(job);
    job.must("on 0 up");
    job.changes();
    EXPECT_EQ(job.go("snapshot r.json"), "");
    const auto text = toText(reportIn(sandbox));
    EXPECT_THAT(text, AllOf(HasSubstr("Variables of misbehave, ranks 0-1"), HasSubstr("me = [0] 0  [1] 1")));
    EXPECT_EQ(job.status(), "0: stopped; 1: running");
    EXPECT_EQ(job.ask<reply::FrameChoice>("on 0 frame").groups.at(0).value->place.function, "misbehave");
    job.must("on 1 tbreak idle");
    job.await<event::Stopped>([](const auto& news) { return news.stop.breakpoint == BreakpointId{2}; });
}

// Each stop is an all-stop, which must take over the ranks that a snapshot has halted just then.
TEST(Snapshots, AStormOfThemChangesNoStop) {
    const Sandbox sandbox;
    Debugger job(sandbox, {"--grace", "0", "--no-record", "-n", "2", product("rankdbg-example"), "1000"});
    job.must("on 0 break " + mark("heat.f90", "step"));
    for (int step = 1; step <= 12; ++step) {
        job.send(fmt::format(R"({{"id":{},"command":"continue"}})", 1000 + step));
        ::kill(job.pid(), SIGUSR1);
        job.await<event::CommandResult>([&](const auto& result) { return result.id == 1000 + step; });
        ASSERT_EQ(job.status(), "0: stopped; 1: stopped") << job.transcript();
        ASSERT_EQ(summary(job.must("on 0 print step")), fmt::format("0: {}", step));
    }
    EXPECT_THAT(job.transcript(), HasSubstr(R"({"type":"snapshot","occasion":"signal")"));
}

TEST(Snapshots, SigusrOneIsRecordedAndSurvivesAKill) {
    const Sandbox sandbox;
    auto job = unattended(sandbox);
    awaitLooping(job);
    ::kill(job.pid(), SIGUSR1);
    job.awaitNotice("Wrote r.json");
    EXPECT_EQ(job.all<event::CommandResult>().size(), 0U); // `continue` still waits
    ::kill(job.pid(), SIGKILL);
    job.wait();
    const auto report = reportIn(sandbox);
    EXPECT_EQ(report.verdict.outcome, Outcome::Unfinished);
    EXPECT_TRUE(hasSnapshot(report, Occasion::Signal));
    EXPECT_THAT(toText(report), AllOf(HasSubstr("misbehave at ring.c"), HasSubstr("looping")));
}

TEST(Snapshots, SigtermGetsALastOne) {
    const Sandbox sandbox;
    auto job = unattended(sandbox);
    awaitLooping(job);
    EXPECT_TRUE(reportComesTo(sandbox, [](const auto& report) { return report.ready.has_value(); }));
    ::kill(job.pid(), SIGTERM);
    EXPECT_EQ(job.wait().code, 128 + SIGTERM);
    EXPECT_EQ(job.all<event::CommandResult>().size(), 1U);
    const auto report = reportIn(sandbox);
    EXPECT_EQ(report.verdict.headline, "The session was ended by SIGTERM.");
    EXPECT_TRUE(hasSnapshot(report, Occasion::Termination));
}

// The job has two minutes, so the snapshot is due a few seconds after its start.
TEST_F(Site, ABatchJobTakesASnapshotBeforeItsTimeLimit) {
    sandbox->write(
        "job.sh",
        fmt::format("#!/bin/sh\n#SBATCH -N 2 -n 2 -t 2 -o job.out\n"
                    "exec {} --batch --report r.json --snapshot-before 115 srun --mpi=pmix {} forever\n",
                    product("rankdbg"), program("ring")));
    const std::string id(trim(onLogin({"sbatch", "--parsable", "job.sh"}).out));
    EXPECT_TRUE(reportComesTo(*sandbox, [](const auto& report) {
        return hasSnapshot(report, Occasion::TimeLimit);
    })) << sandbox->read("job.out");
    (void)onLogin({"scancel", "--batch", "--signal", "TERM", id});
    EXPECT_TRUE(queueEmpties());
    const auto report = reportIn(*sandbox);
    EXPECT_EQ(report.job.value().id, id);
    EXPECT_EQ(summary(report.ready.value().hosts), "0: node1; 1: node2");
    EXPECT_EQ(ranksOf(report.mainSnapshot()->snapshot.stacks).toString(), "0-1");
    EXPECT_EQ(report.verdict.outcome, Outcome::Terminated) << toText(report);
}

} // namespace
} // namespace rankdbg::test
