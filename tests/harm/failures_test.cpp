// Failures name their real cause.
#include "harm/fixture.hpp"
#include "io/files.hpp"
#include "support/terminal.hpp"

#include <csignal>

namespace rankdbg::test {
namespace {

using RealCause = HarmJob;

TEST_F(RealCause, IsTheFaultWhoseHandlerNeverReturned) {
    const auto fault = "SIGSEGV in fault at " + at("fault") + ". ";
    EXPECT_THAT(ending(4, {program("mistakes"), "handlerExits"}, 1),
                HasSubstr(fault + "The program's handler did not return: it exited with code 3."));
    EXPECT_THAT(ending(4, {program("mistakes"), "handlerAborts"}, 1),
                HasSubstr(fault + "The program's handler did not return: it called MPI_Abort."));
    EXPECT_THAT(ending(4, {program("mistakes"), "handlerResets"}, 1),
                HasSubstr(fault + "It used a null pointer."));
}

TEST_F(RealCause, HandleStopsAtASignalThatTheProgramHandles) {
    auto& job = start({program("habits"), "mapOnDemand"}, 1);
    job.must("handle SIGSEGV stop");
    job.go("continue");
    EXPECT_EQ(job.all<event::Stopped>().back().stop.requested, true);
    job.must("handle SIGSEGV nostop");
    EXPECT_EQ(job.go("continue"), "0 exited 0");
    EXPECT_EQ(job.quit(), 0);
}

TEST_F(RealCause, HandleAlsoTakesTheSignalsThatGdbUses) {
    auto& job = start({program("habits"), "ownSignals"}, 1);
    job.must("handle SIGINT stop");
    job.must("handle SIGTRAP nostop nopass");
    EXPECT_THAT(job.go("continue"), HasSubstr("SIGINT"));
    job.must("handle SIGINT nostop");
    job.go("next");
    EXPECT_EQ(job.go("continue"), "0 exited 0");
    EXPECT_EQ(job.output("0"), std::to_string(2 * SIGINT) + '\n');
}

TEST_F(RealCause, AStepThatEndsInAHandlerSaysSo) {
    auto& job = start({program("mistakes"), "handlerReturns"}, 1);
    job.must("break " + at("fault"));
    job.go("continue");
    job.go("next");
    const auto stop = job.all<event::Stopped>().back().stop;
    EXPECT_EQ(stop.place.function, "mendNothing");
    EXPECT_EQ(stop.note, "This runs in the program's handler for SIGSEGV.");
}

TEST_F(RealCause, AnExitWithCodeZeroBeforeFinalizeHasItsLine) {
    const auto run = batch({program("mistakes"), "earlyExit"}, 2);
    EXPECT_THAT(run.out + run.err,
                HasSubstr("Rank 1 exited with code 0 at " + at("early") + ", without MPI_Finalize."));
}

TEST_F(RealCause, ATruncatedBroadcastNamesBothSizes) {
    EXPECT_THAT(
        ending(4, {program("mistakes"), "shortBroadcast"}, 2, {"--hang-after", "100"}),
        testing::ContainsRegex("Fatal MPI error.*rank 0 gave 200 bytes to MPI_Bcast.*rank 1 gave 40 bytes"));
}

TEST_F(RealCause, AReturnFromMainHasItsLine) {
    EXPECT_THAT(ending(4, {program("mistakes"), "return3"}, 1),
                HasSubstr("code 3 in main at " + at("return3")));
    const auto lineOf = [](const std::string& place) { return place.substr(place.find(':') + 1); };
    EXPECT_THAT(
        ending(4, {program("mistakes"), "return4"}, 1),
        HasSubstr("it may have returned at line " + lineOf(at("first4")) + " or " + lineOf(at("second4"))));
}

TEST_F(RealCause, AFullDiskUnderStandardOutputEndsNoJob) {
    sandbox.write("go", "");
    const auto job = sandbox.write("job", "#!/bin/sh\n" + program("mistakes") + " slow && touch finished\n");
    auto launch =
        sandbox.command({"sh", "-c", "\"$0\" --batch -n 2 \"$1\" >/dev/full", product("rankdbg"), job});
    const auto run = io::capture(launch, io::Duration(60000)).value();
    EXPECT_EQ(run.exit.code, 1);
    EXPECT_THAT(run.err, AllOf(HasSubstr("No space left on device"), Not(HasSubstr("SIGPIPE"))));
    EXPECT_TRUE(std::filesystem::exists(sandbox.folder() + "/finished"));
}

TEST_F(RealCause, AKilledRelayCostsNoRank) {
    auto& job = start({program("mistakes"), "slow"}, 2);
    ::kill(sandbox.pidsOf("rankdbg-relay").at(0), SIGKILL);
    job.awaitNotice("rankdbg-relay");
    sandbox.write("go", "");
    job.must("continue");
    EXPECT_EQ(job.status(), "0-1: exited");
    EXPECT_THAT(job.output("1"), HasSubstr("went on"));
    EXPECT_EQ(job.quit(), 0);
}

TEST_F(RealCause, AKilledLauncherIsNoErrorOfTheProgram) {
    auto& job = start({program("mistakes"), "slow"}, 2);
    job.must("continue &");
    job.await<event::Output>();
    const auto prrte = sandbox.pidsOf("prterun"); // which Open MPI 5's launcher becomes
    ::kill((prrte.empty() ? sandbox.pidsOf("mpiexec.openmpi") : prrte).at(0), SIGKILL);
    job.awaitNotice("The launcher was killed");
    EXPECT_EQ(job.await<event::Stopped>([](const auto& one) { return one.stop.failure(); }).stop.cause,
              "launcher");
}

TEST_F(RealCause, AScriptFromWindowsIsNamedAsSuch) {
    const auto crlf = sandbox.write("crlf.sh", "#!/bin/sh\r\nexec " + program("shapes") + "\r\n");
    const auto marked = sandbox.write("marked.sh", "\xEF\xBB\xBF#!/bin/sh\nexec " + program("shapes") + "\n");
    for (const auto& lead : {Words{}, Words{"--script"}, Words{"-n", "2"}, Words{"mpirun", "-n", "2"}}) {
        for (const auto& [script, cause] :
             {std::pair{crlf, "Windows line ends"}, {marked, "begins with a byte-order mark"}}) {
            Words words = {"--batch"};
            words.insert(words.end(), lead.begin(), lead.end());
            words.push_back(script);
            const auto run = sandbox.rankdbg(words);
            EXPECT_EQ(run.exit.code, 3);
            EXPECT_THAT(run.err, AllOf(HasSubstr(cause), HasSubstr("dos2unix")));
        }
    }
}

TEST_F(RealCause, ASessionInTheBackgroundWaitsForFgAndHearsSigterm) {
    if (!io::findProgram("tmux")) {
        GTEST_SKIP() << "tmux is not installed.";
    }
    Terminal terminal(sandbox, {"env", "PS1=ready", "bash", "--norc", "-i"});
    const auto command = shellJoin({product("rankdbg"), "-n", "1", program("shapes")}) + " &\n";
    ASSERT_TRUE(terminal.endsWith("ready"));
    terminal.type(command);
    ASSERT_TRUE(terminal.endsWith("--batch."));
    terminal.type("fg\n");
    ASSERT_TRUE(terminal.endsWith("(rankdbg 0)"));
    terminal.press("C-z");
    ASSERT_TRUE(terminal.endsWith("ready"));
    terminal.type("bg; echo moved\n");
    ASSERT_TRUE(terminal.shows("moved\nready"));
    terminal.type("kill %1; wait %1; echo ended $?\n");
    EXPECT_TRUE(terminal.shows("ended 143"));
    EXPECT_THAT(sandbox.pidsOf("shapes"), testing::IsEmpty());
}

} // namespace
} // namespace rankdbg::test
