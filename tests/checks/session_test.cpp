// The way of a finding: to the prompt, the protocol, reports and the exit status.
#include "support/debugger.hpp"

#include <gmock/gmock.h>

namespace rankdbg::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Findings : public testing::Test {
protected:
    static std::string at(const std::string& name) { return mark("../checks/programs/sessions.c", name); }

    static Words arguments(const std::string& name, Words options) {
        options.insert(options.end(), {"--check-mpi", "-n", "2",
                                       std::string(buildFolder) + "/tests/checks/check_sessions", name});
        return options;
    }

    std::string batch(int status, const std::string& name, Words options = {}) {
        options.emplace_back("--batch");
        const auto run = sandbox.rankdbg(arguments(name, options));
        EXPECT_EQ(run.exit.code, status) << run.out << run.err;
        return run.out + run.err;
    }

    Sandbox sandbox;
};

TEST_F(Findings, StopOnceWithTheVariablesAliveAndMergeOverRanksAndRepeats) {
    Debugger job(sandbox, arguments("repeated", {"--grace", "30000"}));
    job.start();
    EXPECT_EQ(job.go("continue"), "0-1 check " + at("receives"));
    EXPECT_EQ(job.print("round"), "0-1: 0");
    const auto told = job.all<event::Finding>();
    ASSERT_EQ(told.size(), 1);
    EXPECT_EQ(told[0].text,
              "MPI_Recv expects 1 x MPI_INT, but ranks 0-1 sent 1 x MPI_FLOAT at " + at("sends") + '.');
    EXPECT_EQ(job.all<event::Stopped>().back().stop.note, told[0].text);
    EXPECT_EQ(replyOf<reply::State>(job.request(R"("request":"state")")).findings.value().size(), 1);

    EXPECT_EQ(job.go("continue"), "0-1 exited 0");
    const auto all = job.ask<reply::FindingList>("findings").findings;
    ASSERT_EQ(all.size(), 2);
    EXPECT_EQ(all[0].count, 6);
    EXPECT_EQ(all[1].suppress, "handle-leak " + at("kept"));
    EXPECT_EQ(all[1].ranks.toString(), "0-1");

    job.must("restart");
    EXPECT_THAT(job.must("findings").message.value_or(""), HasSubstr("found nothing"));
}

TEST_F(Findings, EndABatchRunAndGoIntoEveryReport) {
    const auto said = batch(
        4, "repeated", {"--report", "r.json", "--report", "r.html", "--report", "r.txt", "--junit", "r.xml"});
    const auto headline = "Type mismatch in repeated at " + at("receives");
    EXPECT_THAT(said,
                AllOf(HasSubstr(headline), HasSubstr("For --suppress: type-mismatch " + at("receives"))));
    EXPECT_TRUE(sandbox.read("r.txt").starts_with(headline)) << sandbox.read("r.txt");
    EXPECT_THAT(sandbox.read("r.html"), AllOf(HasSubstr(headline), HasSubstr("MPI_Isend(&amp;sent")));
    EXPECT_THAT(sandbox.read("r.xml"), HasSubstr("<failure type=\"type-mismatch\""));
    EXPECT_THAT(sandbox.rankdbg({"--batch", "-ex", "findings", "r.json"}).out, HasSubstr(headline));
}

TEST_F(Findings, AreLeftOutByEitherPlaceAndAWarningChangesNoStatus) {
    sandbox.write("known", "type-mismatch " + at("sends") + '\n');
    EXPECT_THAT(batch(0, "repeated", {"--suppress", "known"}),
                AllOf(Not(HasSubstr("mismatch")), HasSubstr("Warning: leaked handle")));
    sandbox.write("typo", "# mine\ntype-mismach *\n");
    EXPECT_THAT(
        batch(2, "repeated", {"--suppress", "typo"}),
        HasSubstr("typo: Line 2: \"type-mismach\" is no kind of finding. Did you mean \"type-mismatch\"?"));
}

TEST_F(Findings, ABufferedSendGoesOnAndStillFailsTheRun) {
    const auto said = batch(4, "buffered", {"--grace", "30000", "-ex", "continue", "-ex", "continue"});
    EXPECT_THAT(said, AllOf(HasSubstr("0-1  Reliance on buffering in buffered at " + at("buffered")),
                            HasSubstr("[0] got 1"), Not(HasSubstr("Deadlock"))));
    sandbox.write("known", "unsafe-send buffered\n");
    EXPECT_THAT(batch(0, "buffered", {"--suppress", "known"}), HasSubstr("[1] got 0"));
}

TEST_F(Findings, ATrueDeadlockAndAFatalErrorStayWhatTheyAre) {
    EXPECT_THAT(batch(5, "deadlock"), HasSubstr("Deadlock: no rank can go on."));
    EXPECT_THAT(batch(4, "refused"), AllOf(HasSubstr("Fatal MPI error in refused at " + at("refused")),
                                           HasSubstr("MPI_ERR_TOPOLOGY")));
}

TEST_F(Findings, HandlesThatPileUpGetAWarning) {
    EXPECT_THAT(batch(0, "piled"),
                AllOf(HasSubstr("leaked handle in piled at " + at("piled")), HasSubstr("10000 datatypes")));
}

TEST_F(Findings, RanksThatAreNotDebuggedStillTellAndNothingIsHeld) {
    sandbox.write("known", "* sessions.c\n");
    EXPECT_THAT(batch(0, "repeated", {"--ranks", "0", "--suppress", "known"}),
                HasSubstr("Type mismatch on rank 1, which is not debugged"));
    EXPECT_THAT(batch(0, "buffered", {"--ranks", "0"}),
                AllOf(HasSubstr("reliance on buffering is not checked"), HasSubstr("got 1")));
}

TEST_F(Findings, AProfilerSeesOnlyTheProgramsCallsAndDeviceMemoryIsNotRead) {
    const auto preload = "LD_PRELOAD=" + std::string(buildFolder) + "/tests/checks/libcheck_staging.so";
    EXPECT_THAT(batch(0, "device", {"--env", preload}),
                AllOf(HasSubstr("got 42"), HasSubstr("profiled 4"), Not(HasSubstr("Warning"))));
    EXPECT_THAT(batch(4, "repeated", {"--env", preload}),
                HasSubstr("Type mismatch in repeated at " + at("receives")));
}

TEST_F(Findings, NeedTheOptionAndAJobOfOurOwn) {
    EXPECT_THAT(sandbox.rankdbg({"--batch", "-ex", "findings", "-n", "1", program("ring")}).out,
                HasSubstr("--check-mpi"));
    EXPECT_THAT(sandbox.rankdbg({"attach", "--check-mpi", "--pid", "1"}).err,
                HasSubstr("need a job that rankdbg starts"));
}

} // namespace
} // namespace rankdbg::test
