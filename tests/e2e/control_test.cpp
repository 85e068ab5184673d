// Breakpoints and running, on real ranks.
#include "e2e/ring.hpp"

#include <gmock/gmock.h>

namespace rankdbg::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class Control : public testing::Test {
protected:
    Debugger& start(const std::string& how = "", Words options = {}) {
        // A long grace, so that a busy machine does not split ranks that run the same code.
        options.insert(options.begin(), {"--grace", "1500", "--batch"});
        options.insert(options.end(), {"-n", "4", program("ring"), how});
        job.emplace(sandbox, options);
        EXPECT_EQ(job->start(), "0-3 start " + at("start"));
        return *job;
    }

    Sandbox sandbox;
    std::optional<Debugger> job;
};

TEST_F(Control, AllRanksStopTogetherAndRunToTheirEnd) {
    auto& job = start();
    EXPECT_EQ(job.watch("$rank"), "0: 0; 1: 1; 2: 2; 3: 3");
    EXPECT_EQ(summary(job.must("break pass")), "0-3: " + at("pass"));
    EXPECT_EQ(job.go("continue"), "0-3 breakpoint " + at("pass"));
    EXPECT_EQ(job.print("token"), "0: 0; 1: 1; 2: 2; 3: 3");
    EXPECT_EQ(job.go("continue"), "0-3 breakpoint " + at("pass"));
    EXPECT_EQ(job.print("token"), "0: 3; 1: 0; 2: 1; 3: 2");
    job.must("delete");
    EXPECT_EQ(job.go("continue"), "0-3 exited 0");
    EXPECT_EQ(job.output("0"), "token 6\n");
    EXPECT_EQ(job.quit(), 0);
}

TEST_F(Control, AllStopInterruptsTheOthersInsideMpiWhateverTheFocus) {
    auto& job = start();
    job.must("on 2 break " + at("barrier"));
    job.must("on 0-1,3 continue &");
    job.must("focus 2");
    EXPECT_EQ(job.go("continue"), "2 breakpoint " + at("barrier") + "; 0-1,3 interrupt " + at("barrier"));
    job.must("focus all");
    EXPECT_EQ(job.where(), "0-1,3: MPI_Barrier < main; 2: main");
    EXPECT_EQ(job.print("me"), "0: 0; 1: 1; 2: 2; 3: 3");
    EXPECT_EQ(job.go("next"), "0-3 step " + at("after-barrier"));
}

TEST_F(Control, SingleStopLeavesTheOthersRunning) {
    auto& job = start("", {"--stop", "single"});
    job.must("break " + at("barrier") + " if $rank == 1");
    const auto result = job.must("continue");
    EXPECT_EQ(job.changes(), "1 breakpoint " + at("barrier"));
    EXPECT_EQ(replyOf<reply::Waited>(result).running.value().toString(), "0,2-3");
    EXPECT_EQ(job.status(), "0,2-3: running; 1: stopped");
    const auto printed = job.run("print me");
    EXPECT_TRUE(printed.ok);
    EXPECT_THAT(summary(printed), testing::MatchesRegex("0,2-3: error: .*running.*; 1: 1"));
    EXPECT_FALSE(job.run("on 0 print me").ok);
    EXPECT_EQ(job.go("continue"), "0-3 exited 0");
}

TEST_F(Control, ABreakpointHasItsOwnStopMode) {
    auto& job = start("forever");
    job.must("on 0 tbreak idle --stop single");
    EXPECT_EQ(job.go("continue"), "0 breakpoint " + at("idle"));
    EXPECT_EQ(job.status(), "0: stopped; 1-3: running");
    job.must("set stop single");
    job.must("on 3 break idle --stop all"); // while it runs
    job.must("wait");
    EXPECT_EQ(job.changes(), "3 breakpoint " + at("idle") + "; 1-2 interrupt " + at("idle"));
}

TEST_F(Control, ConditionsReadEachRanksOwnLocalsAndGlobals) {
    auto& job = start();
    job.must("break square if n == 1 && offset == 100 * $rank");
    EXPECT_EQ(job.go("continue"), "0-3 breakpoint " + at("square"));
    EXPECT_EQ(job.print("n"), "0-3: 1");
    EXPECT_EQ(job.go("continue"), "0-3 exited 0");
}

TEST_F(Control, HitsIgnoreCountsAndTemporaryBreakpointsAreEachRanksOwn) {
    auto& job = start();
    job.must("tbreak " + at("ready"));
    EXPECT_EQ(job.go("on 1 continue"), "1 breakpoint " + at("ready"));
    EXPECT_EQ(job.ask<reply::Breakpoints>("info breakpoints").breakpoints.value().at(0).ranks.toString(),
              "0,2-3");
    EXPECT_EQ(job.go("on 0,2-3 continue"), "0,2-3 breakpoint " + at("ready"));
    EXPECT_TRUE(job.ask<reply::Breakpoints>("info breakpoints").breakpoints.value().empty());

    job.must("break square if $rank < 2 || n == 2");
    job.must("on 0-1 ignore 2 2");
    EXPECT_EQ(job.go("continue"), "0-3 breakpoint " + at("square"));
    EXPECT_EQ(job.print("n"), "0-3: 2");
    EXPECT_EQ(summary(job.ask<reply::Breakpoints>("info breakpoints").breakpoints.value().at(0).groups),
              "0-1: 3 hits; 2-3: 1 hits");
}

TEST_F(Control, BreakpointsCanBeDisabledAndTakenFromSomeRanks) {
    auto& job = start();
    job.must("break square");
    job.must("break " + at("lap"));
    job.must("disable 1");
    job.must("continue");
    job.changes();
    EXPECT_EQ(job.go("continue"), "0-3 breakpoint " + at("lap"));
    job.must("enable 1");
    job.must("on 1-3 delete 1");
    EXPECT_EQ(job.go("continue"), "0 breakpoint " + at("square") + "; 1-3 breakpoint " + at("lap"));
}

TEST_F(Control, StepNextFinishAndUntil) {
    auto& job = start("", {"--ranks-per-gdb", "3"});
    EXPECT_EQ(job.go("until " + at("lap")), "0-3 step " + at("lap"));
    EXPECT_EQ(job.go("next"), "0-3 step " + at("add"));
    EXPECT_EQ(job.go("next 3"), "0-3 step " + at("add"));
    EXPECT_EQ(job.go("step"), "0-3 step " + at("square"));
    EXPECT_EQ(job.go("finish"), "0-3 step " + at("add"));
    EXPECT_EQ(job.all<event::Stopped>().back().stop.returned, "1");
    EXPECT_THAT(summary(job.run("finish")), HasSubstr("outermost"));
    EXPECT_EQ(job.status(), "0-3: stopped");
    job.must("next");
    job.changes();
    EXPECT_EQ(job.go("until"), "0-3 step " + at("after-laps"));
    EXPECT_EQ(job.go("next"), "0-3 step " + at("barrier"));
    EXPECT_EQ(job.go("step"), "0-3 step " + at("after-barrier")); // not into MPI
    EXPECT_EQ(job.go("next 100"), "0-3 exited 0");
}

TEST_F(Control, UntilLeavesALoopInWhichRanksOfOneGdbNeedEachOther) {
    auto& job = start();
    job.must("until " + at("add"));
    job.go("next");
    EXPECT_EQ(job.go("until"), "0-3 step " + at("after-laps"));
}

TEST_F(Control, AFalseConditionDoesNotCutAStepShort) {
    auto& job = start();
    job.must("until " + at("add"));
    job.changes();
    job.must("break square if n == 99");
    job.must("break " + at("passed") + " if got < 0");
    EXPECT_EQ(job.go("next 2"), "0-3 step " + at("lap"));
    EXPECT_EQ(job.go("next"), "0-3 step " + at("add"));
    EXPECT_EQ(job.go("step"), "0-3 step " + at("square"));
}

TEST_F(Control, SteppingOneRankOverACollectiveGivesThePromptBack) {
    Debugger job(sandbox, {"-n", "4", program("ring")});
    job.must("until " + at("barrier"));
    job.must("wait");
    job.changes();
    const auto result = job.must("on 1 next");
    EXPECT_EQ(replyOf<reply::Waited>(result).running.value().toString(), "1");
    EXPECT_EQ(job.print("$size + 1").substr(0, 8), "0,2-3: 5");
    job.must("on 0,2-3 next &");
    job.must("wait");
    const auto status = job.ask<reply::Statuses>("status").groups;
    ASSERT_EQ(status.size(), 1U);
    EXPECT_EQ("ring.c:" + std::to_string(status[0].value.place.line.value()), at("after-barrier"));
}

TEST_F(Control, InterruptStopsRunningRanksEvenBehindAContinue) {
    auto& job = start("forever");
    job.must("tbreak idle");
    job.must("continue");
    job.send(R"({"command":"continue"})");
    job.must("interrupt");
    EXPECT_THAT(job.status(), testing::Not(HasSubstr("running")));
    job.must("print released = 1");
    job.changes();
    EXPECT_EQ(job.go("continue"), "0-3 exited 0");
}

TEST_F(Control, ACrashStopsTheJobAtItsLine) {
    auto& job = start("crash");
    EXPECT_THAT(job.go("continue"), StartsWith("1 SIGSEGV " + at("crash") + "; 0,2-3 interrupt"));
    EXPECT_EQ(summary(job.must("on 1 print nowhere")), "1: 0x0");
    EXPECT_EQ(job.quit(), 4);
}

TEST_F(Control, BreakpointsInLinkedAndLoadedLibraries) {
    Debugger job(sandbox,
                 {"--grace", "1500", "--batch", "-n", "3", program("loader"), program("libplugin.so")});
    job.start();
    job.must("tbreak linkedTwice");
    const auto pending = job.must("on 1-2 break pluginThrice if n > 1");
    EXPECT_EQ(summary(pending), "1-2: pending");
    EXPECT_THAT(pending.message.value(), HasSubstr("pending"));
    job.must("break " + mark("loader.cpp", "load"));
    EXPECT_EQ(job.go("continue"), "0-2 breakpoint " + mark("linked.c", "linked"));
    EXPECT_EQ(job.where(), "0-2: linkedTwice < main");
    job.must("continue");
    job.must("delete 3");
    job.changes();
    EXPECT_EQ(job.go("next"), "0-2 step " + mark("loader.cpp", "loaded"));
    EXPECT_EQ(job.go("on 1-2 continue"), "1-2 breakpoint " + mark("plugin.c", "plugin"));
    EXPECT_EQ(summary(job.must("on 1-2 print n")), "1-2: 2"); // rank 1 has loaded it a second time
    EXPECT_EQ(job.go("on 2 continue"), "2 breakpoint " + mark("plugin.c", "plugin"));
    EXPECT_EQ(job.go("continue"), "0-2 exited 0");
}

TEST_F(Control, EveryThreadsHitIsReportedOnceAndChildrenRunAsUsual) {
    Debugger job(sandbox, {"--grace", "1500", "--batch", "-n", "2", program("threads")});
    job.start();
    job.must("break " + mark("threads.c", "share"));
    std::set<std::string> threads;
    for (int hit = 0; hit < 3; ++hit) {
        EXPECT_EQ(job.go("continue"), "0-1 breakpoint " + mark("threads.c", "share"));
        threads.insert(summary(job.must("on 0 print id")));
    }
    EXPECT_THAT(threads, testing::ElementsAre("0: 0", "0: 1", "0: 2"));
    EXPECT_THAT(job.go("until " + mark("threads.c", "add")), StartsWith("0-1 step")); // past the barrier
    EXPECT_EQ(job.go("continue"), "0-1 exited 0");
    EXPECT_EQ(job.output("1"), "child\ntotal 6\n");
}

} // namespace
} // namespace rankdbg::test
