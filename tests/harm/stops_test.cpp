// No stop is lost.
#include "harm/fixture.hpp"

namespace rankdbg::test {
namespace {

using NoStopIsLost = HarmJob;

TEST_F(NoStopIsLost, TwoBreakpointsAtOneAddressRunBothTheirCommands) {
    const auto location = inShapes("loop");
    sandbox.write("script", "break " + location + "\ncommands\n  echo first\n  continue\nend\n" + "tbreak " +
                                location + " if turn == 2\ncommands\n  print turn * 100\nend\n" +
                                "continue\nprint turn + 1000\ninfo breakpoints\n");
    const auto text = ending(0, {program("shapes")}, 1, {"-x", "script"});
    EXPECT_THAT(text, AllOf(HasSubstr("also breakpoint 2"), HasSubstr("first\n0  200\n0  1002\n"),
                            HasSubstr("hit 3 times")));
    EXPECT_THAT(text.substr(text.find("1002")), Not(HasSubstr("breakpoint 2")));
}

TEST_F(NoStopIsLost, TheAllStopOfASecondBreakpointCounts) {
    auto& job = start({program("shapes")}, 2, {"--stop", "single"});
    job.must("on 0 break " + inShapes("barrier"));
    job.must("on 0 break " + inShapes("barrier") + " --stop all");
    EXPECT_THAT(job.go("continue"), HasSubstr("1 interrupt"));
}

TEST_F(NoStopIsLost, AnIgnoreCountIsListedAndOutlivesARestart) {
    auto& job = start({program("shapes")}, 1);
    job.must("break " + inShapes("loop"));
    job.must("ignore 1 4");
    for (int run = 0; run < 2; ++run) {
        EXPECT_EQ(
            job.ask<reply::Breakpoints>("info breakpoints").breakpoints->front().groups.front().value->ignore,
            4);
        job.go("continue");
        EXPECT_EQ(job.print("turn"), "0: 4");
        job.must("restart");
    }
}

TEST_F(NoStopIsLost, ContinueReturnsWhenAnEarlierStepEnds) {
    auto& job = start({program("shapes")}, 2, {"--stop", "single"});
    job.must("tbreak " + inShapes("slow"));
    job.must("continue &");
    job.must("wait");
    job.must("on 1 next &");
    job.send(R"({"id":99,"command":"continue"})");
    job.await<event::Running>([&](const auto& running) { return running.ranks.toString() == "0"; });
    sandbox.write("go", "");
    const auto result =
        job.await<event::CommandResult>([](const auto& one) { return one.command == "continue"; });
    EXPECT_EQ(replyOf<reply::Waited>(result).running.value().toString(), "0");
}

TEST_F(NoStopIsLost, AFileNameMayHaveAColon) {
    sandbox.write("v1:2.c", "#include <mpi.h>\nint main(void) {\n  MPI_Init(0, 0);\n  int n = 1;\n  n += "
                            "1;\n  return MPI_Finalize();\n}\n");
    ASSERT_TRUE(io::capture(sandbox.command({"mpicc", "-g", "v1:2.c", "-o", "colon"}), io::Duration(60000))
                    ->exit.clean());
    auto& job = start({sandbox.folder() + "/colon"}, 1);
    job.must("break v1:2.c:5");
    job.must(R"(break "v1:2.c":6)");
    EXPECT_EQ(job.go("continue"), "0 breakpoint v1:2.c:5");
    EXPECT_EQ(job.go("continue"), "0 breakpoint v1:2.c:6");
}

TEST_F(NoStopIsLost, ABreakpointCanBeSetWhileRanksExit) {
    auto& job = start({program("mistakes"), "heavy"}, 4);
    job.must("continue &");
    for (int turn = 0; job.status() == "0-3: running"; ++turn) {
        const auto result = job.run("break " + (turn % 2 == 0 ? at("cycle") + " if rank == 9" : "keepLock"));
        ASSERT_TRUE(result.ok || result.errorKind == ErrorKind::Exited) << summary(result);
        job.must("delete");
    }
}

TEST_F(NoStopIsLost, ABreakpointHoldsInALibraryThatIsLoadedAgainAndAgain) {
    auto& job = start({program("habits"), "dlopenAndWait", program("libcounting_plugin.so")}, 1);
    job.must("continue &");
    job.await<event::Output>(); // by now GDB no longer hears of the library, which is loaded
    job.must("break countCall");
    sandbox.write("go", "");
    EXPECT_EQ(job.go("wait"), "0 breakpoint " + at("count", "counting_plugin.c"));
    EXPECT_EQ(job.print("calls"), "0: 0");
    EXPECT_EQ(job.go("continue"), "0 breakpoint " + at("count", "counting_plugin.c")); // loaded anew
    EXPECT_EQ(job.go("continue"), "0 exited 0");
}

} // namespace
} // namespace rankdbg::test
