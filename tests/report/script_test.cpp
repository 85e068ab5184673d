// The script language on real jobs.
#include "report/fixture.hpp"

namespace rankdbg::test {
namespace {

io::Captured runScript(const Sandbox& sandbox, const std::string& script, const std::string& how = "",
                       Words options = {}) {
    sandbox.write("s", script);
    options.insert(options.end(), {"-x", "s"});
    return batch(sandbox, options, {program("ring"), how});
}

// The lines that the script's `echo` wrote, which start with a star.
std::string echoes(const io::Captured& run) {
    std::string all;
    for (const auto line : split(run.out, '\n')) {
        all += line.starts_with('*') ? line.substr(1) : "";
    }
    return all;
}

TEST(Scripts, LoopsAndBranchesFollowTheRanks) {
    const Sandbox sandbox;
    const auto run = runScript(sandbox, R"(
        break square
        continue
        while n < 2
            if --any $rank == 1 && n == 1
                echo *one
            else
                echo *other
            end
            if $rank == 1
                echo *never, since it is false on rank 0
            end
            continue
        end
        repeat 100
            echo *!
            continue
            echo *never, since the program has ended
        end
        while 1
        end
        echo *done)");
    EXPECT_EQ(echoes(run), "otherone!done");
    EXPECT_EQ(run.exit.code, 0) << run.err;
}

TEST(Scripts, AttachedCommandsRunOnTheRanksThatHitAndLetTheJobGoOn) {
    const Sandbox sandbox;
    const auto run = runScript(sandbox, R"(
        on 1 break square --stop single
        commands
            print n * 100 + $rank
            if n == 2
                echo *last
            else
                continue
            end
            echo *stays
        end
        continue
        on 1 assert n == 2
        continue)");
    EXPECT_THAT(run.out, AllOf(HasSubstr("\n1  1\n"), HasSubstr("\n1  101\n"), HasSubstr("\n1  201\n"),
                               HasSubstr("token ")));
    EXPECT_EQ(echoes(run), "laststays");
    EXPECT_EQ(run.exit.code, 0) << run.err;
}

TEST(Scripts, ACrashEndsALoopAndStaysInTheReport) {
    const Sandbox sandbox;
    const auto run = runScript(sandbox, "repeat 5\necho *round\ncontinue\nend\ncontinue\n", "crash",
                               {"--report", "r.json"});
    EXPECT_EQ(echoes(run), "round");
    EXPECT_EQ(run.exit.code, 4);
    EXPECT_THAT(toText(reportIn(sandbox)), HasSubstr("Variables of misbehave, rank 1"));
}

TEST(Scripts, ALoopWithARestartOutlivesTheProgram) {
    const Sandbox sandbox;
    const auto run = runScript(sandbox, "repeat 2\ncontinue\necho *ran\nrestart\nend\n");
    EXPECT_EQ(echoes(run), "ranran");
    EXPECT_EQ(run.exit.code, 0) << run.err;
}

TEST(Scripts, AssertsNameRanksAndValuesAndBecomeTestCases) {
    const Sandbox sandbox;
    const auto run = runScript(sandbox,
                               "tbreak pass\ncontinue\nassert offset < 50 && count == 2\nassert count == 2\n"
                               "if 0\nassert 0\nend\nprint nothing\n",
                               "", {"--junit", "junit.xml"});
    EXPECT_EQ(run.exit.code, 1);
    EXPECT_THAT(run.err, HasSubstr("s:3: Assertion failed on rank 1: offset < 50"));
    EXPECT_THAT(run.out, HasSubstr("offset = [1] 100\ncount = [1] 2\n"));
    EXPECT_THAT(
        sandbox.read("junit.xml"),
        AllOf(HasSubstr(R"(tests="5" failures="2" errors="0" skipped="1")"), HasSubstr("offset = [1] 100"),
              HasSubstr(R"(name="s:4: assert count == 2"></testcase>)"), HasSubstr("s:8: print nothing")));
}

TEST(Scripts, ATimeOutBoundsTheCommandsAfterIt) {
    const Sandbox sandbox;
    const auto run =
        runScript(sandbox, "tbreak idle\ncontinue\nset timeout 1.5\nrepeat 9\necho *once\ncontinue\nend",
                  "forever", {"--report", "r.json"});
    EXPECT_EQ(run.exit.code, 5);
    EXPECT_EQ(echoes(run), "once");
    EXPECT_THAT(run.err, HasSubstr("s:6: Timed out after 1.5 s."));
    const auto report = reportIn(sandbox);
    EXPECT_EQ(report.verdict.outcome, Outcome::Timeout);
    EXPECT_THAT(toText(report), HasSubstr("misbehave at ring.c"));
}

TEST(Scripts, AMistakeStartsNothingAndTheInputStaysTheProgramsOtherwise) {
    const Sandbox sandbox;
    const auto launcher = sandbox.write("launch", "#!/bin/sh\necho yes > started\nexec mpirun -n 2 \"$@\"\n");
    sandbox.write("s", "break main\ncontinu e\n");
    const auto refused = sandbox.rankdbg({"--batch", "-x", "s", launcher, program("ring")});
    EXPECT_EQ(refused.exit.code, 2);
    EXPECT_THAT(refused.err, testing::StartsWith("s:2: "));
    EXPECT_EQ(sandbox.rankdbg({"--check", "-x", "s"}).exit.code, 2);
    sandbox.write("s", "repeat 1\ncontinue\nend\n");
    EXPECT_EQ(sandbox.rankdbg({"--check", "-x", "s", launcher}).exit.code, 0);
    EXPECT_EQ(sandbox.read("started"), "");
    EXPECT_THAT(sandbox.rankdbg({"--batch", "-x", "s", launcher, program("ring"), "read"}, "quit\n").out,
                HasSubstr("read 5 bytes"));
}

TEST(Scripts, AClientAttachesCommandsWhichRunWhileItIsIdle) {
    const Sandbox sandbox;
    Debugger job(sandbox, {"--grace", "20000", "-n", "2", program("ring")});
    job.must("break square");
    job.must("commands\nprint n + 40\ncontinue\nend");
    EXPECT_THAT(job.run("while 1").error.value(), HasSubstr("has no `end`"));
    job.must("continue &");
    job.await<event::Exited>();
    Words printed;
    for (const auto& result : job.all<event::CommandResult>()) {
        if (result.command == "print n + 40") {
            printed.push_back(summary(result));
        }
    }
    EXPECT_THAT(printed, testing::ElementsAre("0-1: 40", "0-1: 41", "0-1: 42"));
}

} // namespace
} // namespace rankdbg::test
