// The everyday commands that choose where ranks stop.
#include "everyday/fixture.hpp"

namespace rankdbg::test {
namespace {

using Stopping = EverydayJob;

TEST_F(Stopping, AConditionIsChangedCheckedAndRemoved) {
    auto& job = startAt(at("ready"));
    job.must("break " + at("lap") + " if $rank == 7");
    job.must("tbreak " + at("second"));
    job.go("continue"); // every rank has now found that it can never stop at breakpoint 2
    job.must("condition 2 lap == 2");
    EXPECT_THAT(text("condition 2 nothing > 1"), HasSubstr("unchanged"));
    EXPECT_EQ(job.go("continue"), "0-2 breakpoint " + at("lap"));
    EXPECT_EQ(job.print("lap"), "0-2: 2");
    job.must("condition 2");
    job.go("continue");
    EXPECT_EQ(job.print("lap"), "0-2: 3");
    EXPECT_THAT(text("condition 9 lap"), HasSubstr("There is no breakpoint 9"));
}

TEST_F(Stopping, AdvancesAndStepsByInstruction) {
    auto& job = startAt(at("ready"));
    EXPECT_EQ(job.go("advance stageTwo").substr(0, 8), "0-2 step");
    EXPECT_EQ(job.where(), "0-2: stageTwo < main");
    job.go("advance " + at("end")); // the frame returns first
    EXPECT_EQ(job.where(), "0-2: main");

    job.go("advance " + at("lap"));
    const auto listing = answers("x/3i $pc");
    job.go("stepi 2");
    const auto next = answers("x/i $pc").substr(std::string("0-2: => ").size());
    EXPECT_THAT(listing, testing::EndsWith(next));
    job.must("break stageOne if n < 0"); // makes GDB forget the step
    job.go("nexti 3");
    EXPECT_EQ(job.where(), "0-2: main");
    EXPECT_THAT(job.all<event::Stopped>().back().stop.note.value_or(""), testing::StartsWith("Next: <main+"));
}

TEST_F(Stopping, SkipsOnceForEachGdbAndAfterARestart) {
    auto& job = startAt(at("lap"));
    job.must("skip delete");
    job.must("skip stageOne");
    EXPECT_THAT(answers("info skip"), testing::MatchesRegex("0-2: Num[^\n]*\n[^\n]*stageOne"));
    EXPECT_EQ(job.go("step"), "0-2 step " + at("second"));
    EXPECT_FALSE(job.run("on 1 skip stageTwo").ok);

    job.must("restart");
    job.must("break " + at("lap"));
    job.go("continue");
    EXPECT_EQ(job.go("step"), "0-2 step " + at("second"));
    job.must("skip disable");
    job.go("continue");
    EXPECT_EQ(job.go("step"), "0-2 step " + at("one"));
}

TEST_F(Stopping, AModulesProcedureIsKnownByItsOwnName) {
    auto& job = startAt(at("ready", "fields.f90"), "everyday_fortran");
    EXPECT_THAT(answers("disassemble twice"),
                testing::ContainsRegex("^0-2: Dump of assembler code for function [^\n]*twice"));
    EXPECT_THAT(text("skip thrice"), HasSubstr("No loaded function"));
    job.must("skip twice");
    EXPECT_EQ(job.go("step"), "0-2 step " + at("again", "fields.f90"));
    job.must("rbreak ^twi");
    job.go("continue");
    EXPECT_EQ(job.print("n"), "0-2: 10");
}

TEST_F(Stopping, AtReadsAndAccesses) {
    auto& job = startAt(at("ready"));
    job.must("rwatch setting");
    EXPECT_EQ(job.go("continue"), "0-2 watchpoint " + at("two"));
    EXPECT_EQ(job.all<event::Stopped>().back().stop.note, "setting was read. Its value is 7.");
    job.must("delete");
    job.must("awatch signals");
    job.go("continue");
    EXPECT_EQ(job.all<event::Stopped>().back().stop.note, "signals was accessed. Its value is 0.");
    job.go("continue");
    EXPECT_EQ(job.all<event::Stopped>().back().stop.note, "signals changed from 0 to 1.");
}

TEST_F(Stopping, AtASignalOnRequestWhichIsNoFailure) {
    auto& job = startAt(at("ready"));
    EXPECT_THAT(answers("handle SIGUSR1 stop nopass"),
                testing::ContainsRegex("^0-2: .*SIGUSR1 +Yes\tYes\tNo"));
    EXPECT_FALSE(job.run("handle SIGSTOP nostop").ok);
    EXPECT_FALSE(job.run("handle SIGNOTHING stop").ok);
    job.go("continue");
    const auto stopped = job.all<event::Stopped>().back();
    EXPECT_EQ(stopped.ranks.toString() + ' ' + stopped.stop.signal.value_or(""), "0-2 SIGUSR1");
    EXPECT_EQ(answers("failures"), "");
    job.must("tbreak " + at("end"));
    job.go("continue");
    EXPECT_EQ(job.print("signals"), "0-2: 0");
    job.go("continue");
    EXPECT_EQ(job.quit(), 0);
}

TEST_F(Stopping, ADisabledBreakpointKeepsABadConditionUntilItIsCorrected) {
    auto& job = startAt(at("ready"));
    job.must("delete");
    job.must("break stageTwo --disabled if nn == 1");
    EXPECT_THAT(text("enable 2"), testing::AllOf(HasSubstr("stays disabled"), HasSubstr("nn")));
    const auto kept = job.ask<reply::Breakpoints>("info breakpoints").breakpoints.value().at(0);
    EXPECT_EQ(std::pair(kept.enabled, kept.condition),
              std::pair(false, std::optional<std::string>("nn == 1")));
    job.must("condition 2 n == 1");
    job.must("enable 2");
    job.go("continue");
    EXPECT_EQ(job.where() + ", " + job.print("n"), "0-2: stageTwo < main, 0-2: 1");
}

TEST_F(Stopping, BreakpointsByPatternAreSavedAndSetAgain) {
    auto& job = startAt(at("ready"));
    EXPECT_THAT(text("save breakpoints none"), HasSubstr("no breakpoints"));
    EXPECT_EQ(job.ask<reply::Breakpoints>("rbreak ^stage").breakpoints.value().size(), 2U);
    EXPECT_THAT(text("rbreak other.c:^stage"), HasSubstr("No function"));
    job.must("disable 2");
    job.must("condition 3 n == 1");
    job.must("commands 3\nif n > 0\necho late\nend\nend");
    job.must("on 1 rwatch setting --stop single");
    job.must("save breakpoints \"my points\"");
    const std::string script = "break everyday.c:stageOne --disabled\nbreak everyday.c:stageTwo if n == 1\n"
                               "commands\n  if n > 0\n    echo late\n  end\nend\n"
                               "on 1 rwatch setting --stop single\n";
    EXPECT_EQ(sandbox.read("my points"), script);
    job.must("delete");
    job.must("source \"my points\"");
    job.must("save breakpoints again");
    EXPECT_EQ(sandbox.read("again"), script);
    job.must("delete 7");
    job.go("continue");
    EXPECT_EQ(job.where() + ", " + job.print("n"), "0-2: stageTwo < main, 0-2: 1");
}

} // namespace
} // namespace rankdbg::test
