// Looking changes nothing, and a partial answer says so.
#include "harm/fixture.hpp"

namespace rankdbg::test {
namespace {

class Harmless : public HarmJob {
protected:
    Debugger& atLoop(int ranks = 2, Words options = {}) {
        options.insert(options.end(), {"--stop", "single"});
        start({program("shapes")}, ranks, options).must("tbreak " + inShapes("loop"));
        job->must("continue &");
        job->go("wait");
        return *job;
    }
};

TEST_F(Harmless, OnlyPrintAndSetMayAssign) {
    auto& job = atLoop();
    for (const auto& command :
         Words{"display n = 3", "display objects[i++]->id", "assert n = 3", "compare n += 1",
               "expand *objects[i++]", "stats objects[++i]->id", "x &n + i++", "watch objects[i++]->id",
               "group odd if i++", "break " + inShapes("barrier") + " if n = 3",
               "break " + inShapes("barrier") + " if n /= 2", "break later.c:9 if n = 3",
               "trace " + inShapes("barrier") + " i++"}) {
        const auto result = job.run(command);
        EXPECT_FALSE(result.ok) << command;
        EXPECT_THAT(result.error.value_or("") + summary(result), HasSubstr("Looking must change nothing"))
            << command;
    }
    EXPECT_FALSE(job.request(R"("request":"print","expression":"n = 3","calls":false)").ok);
    job.must("display n /= 2"); // a comparison in Fortran, which a later stop may be in
    EXPECT_THAT(job.watch("n /= 2"), HasSubstr("Looking must change nothing"));
    EXPECT_EQ(job.print("n + i"), "0-1: 20");
    job.must("break " + inShapes("loop") + " if me == 0 && slowOnOne() == 7 && turn == 3");
    EXPECT_EQ(job.go("on 0 continue"), "0 breakpoint " + inShapes("loop"));
}

TEST_F(Harmless, AMacroHidesNoAssignment) {
    auto& job = atLoop();
    job.must("display BUMP");
    EXPECT_THAT(job.watch("BUMP"), HasSubstr("Looking must change nothing"));
    EXPECT_THAT(summary(job.run("assert BUMP > 0")), HasSubstr("Looking must change nothing"));
    EXPECT_THAT(job.print("*NEXT_OBJECT"), HasSubstr("side = 2"));
    job.must("break " + inShapes("loop") + " if BUMP > 1000");
    job.go("on 0 continue");
    EXPECT_THAT(job.all<event::Stopped>().back().stop.note.value_or(""),
                HasSubstr("Looking must change nothing"));
    EXPECT_EQ(job.print("100 * total + i"), "0-1: 1");
}

TEST_F(Harmless, FortranRefusesAssignmentsButNotKeywords) {
    auto& job = start({program("shell_habit")}, 1);
    job.must("set var turn = 4");
    job.must("display max(a1=turn, a2=2) /= 3");
    EXPECT_FALSE(job.run("display turn = 3").ok);
    EXPECT_FALSE(job.run("assert turn = 3").ok);
    EXPECT_EQ(job.print("turn"), "0: 4");
}

TEST_F(Harmless, PrintHasItsSideEffectsOnce) {
    auto& job = atLoop();
    EXPECT_THAT(job.print("*objects[i++]"), AllOf(HasSubstr("id = 0"), HasSubstr("side = 2")));
    EXPECT_EQ(job.print("i"), "0-1: 1");
}

TEST_F(Harmless, GdbsSettingsHoldOnlyForGdbsOwnCommands) {
    auto& job = atLoop();
    job.must("break " + inShapes("loop") + " if turn == 10");
    sandbox.write("settings",
                  "set output-radix 0x10\nset print pretty on\nset language pascal\nset backtrace limit 1\n");
    job.must("gdb set input-radix 16");
    EXPECT_EQ(summary(job.must("gdb output 10")), "0-1: 16");
    job.must("gdb source " + sandbox.folder() + "/settings");
    EXPECT_THAT(summary(job.must("gdb show output-radix")), HasSubstr("is 16"));
    EXPECT_EQ(job.print("n + 10"), "0-1: 30");
    EXPECT_THAT(job.print("first"), Not(HasSubstr("\n")));
    job.must("continue &");
    job.must("wait");
    EXPECT_EQ(job.print("turn + 0"), "0-1: 10");
}

TEST_F(Harmless, GdbsConditionIsOurs) {
    auto& job = atLoop();
    job.must("break " + inShapes("loop"));
    job.must("gdb condition 2 turn == 6");
    job.must("continue &");
    job.must("wait");
    EXPECT_EQ(job.print("turn"), "0-1: 6");
}

TEST_F(Harmless, CompareCoversTheRanksThatAreNotListed) {
    auto& job = atLoop(6, {"--max-values", "2"});
    const auto compared = job.ask<reply::Compared>("compare residual");
    EXPECT_EQ(compared.groups.size(), 2U);
    EXPECT_EQ(compared.comparison->max, "1000000000");
    EXPECT_EQ(summary(compared.comparison->odd), "5: outlier");
    EXPECT_FALSE(compared.comparison->leftOut);
}

TEST_F(Harmless, SummariesNameTheRanksThatTheyLeaveOut) {
    const auto text = ending(0, {program("shapes")}, 2,
                             {"-ex", "on 0 break " + inShapes("barrier") + " --stop single", "-ex",
                              "continue", "-ex", "compare n", "-ex", "stats n@1"});
    EXPECT_THAT(text, AllOf(HasSubstr("This leaves out rank 1"), HasSubstr("In all but rank 1: "),
                            Not(HasSubstr("No rank stands out"))));
}

TEST_F(Harmless, ATimeOutOfOneRankGivesStatus5) {
    const auto text =
        ending(5, {program("shapes")}, 2,
               {"--ranks-per-gdb", "1", "-ex", "next", "-ex", "set timeout 1", "-ex", "print slowOnOne()"});
    EXPECT_THAT(text, AllOf(HasSubstr("0  7"), HasSubstr("the answer is partial")));
}

TEST_F(Harmless, ASlowRankIsAwaited) {
    auto& job = start({program("shapes")}, 2, {"--ranks-per-gdb", "1"});
    job.must("next");
    job.send(R"json({"id":99,"command":"print slowOnOne()"})json");
    job.awaitNotice("Still waiting for an answer");
    sandbox.write("go", "");
    EXPECT_EQ(summary(job.await<event::CommandResult>(
                  [](const auto& one) { return one.command.starts_with("print"); })),
              "0-1: 7");
}

} // namespace
} // namespace rankdbg::test
