// Every way to start a job on one machine, and every way for that to fail.
#include "e2e/ring.hpp"

#include <filesystem>
#include <gmock/gmock.h>

namespace rankdbg::test {
namespace {

using testing::HasSubstr;

class Binding : public testing::TestWithParam<std::string> {};

TEST_P(Binding, FindsItsRanksAndFoldsItsMpiFrames) {
    if (!std::filesystem::exists(program(GetParam()))) {
        GTEST_SKIP() << "Its MPI is not installed.";
    }
    const Sandbox sandbox;
    Debugger job(sandbox, {"--grace", "1000", "--batch", "-n", "3", program(GetParam())});
    EXPECT_EQ(job.start(), "0-2 start " + mark("binding.F90", "start"));
    EXPECT_EQ(job.print("ierr"), "0-2: 0");
    job.must("break " + mark("binding.F90", "alone"));
    job.must("continue");
    EXPECT_EQ(job.where(), "0: binding; 1-2: MPI_Barrier < binding");
    EXPECT_EQ(job.print("rank - $rank"), "0-2: 0");
    job.changes();
    EXPECT_EQ(job.go("continue"), "0-2 exited 0");
    EXPECT_EQ(job.output("2"), "hello 2\n");
}

INSTANTIATE_TEST_SUITE_P(Fortran, Binding,
                         testing::Values("binding_mpifh", "binding_usempi", "binding_f08",
                                         "binding_mpifh_mpich", "binding_usempi_mpich", "binding_f08_mpich"),
                         [](const auto& info) { return info.param; });

TEST(Launch, ThroughAWrapperScriptWhoseOwnOutputIsKept) {
    const Sandbox sandbox;
    const auto wrapper = sandbox.write("a wrapper", "#!/bin/sh\n\"$@\" > out.$OMPI_COMM_WORLD_RANK\n");
    const auto outer = sandbox.write("outer", "#!/bin/sh\necho before\nmpirun -n 2 \"$@\"\necho after\n");
    const auto run = sandbox.rankdbg({"--batch", outer, wrapper, program("ring"), "talk"});
    EXPECT_EQ(run.exit.code, 0) << run.err;
    EXPECT_THAT(run.out,
                testing::AllOf(HasSubstr("before\n"), HasSubstr("[1] out 1\n"), HasSubstr("after\n")));
    EXPECT_EQ(sandbox.read("out.1"), "out 1\n");
}

TEST(Launch, AnMpmdLineOfCAndFortran) {
    const Sandbox sandbox;
    if (sandbox.mpirunCrashesOnMpmd()) {
        GTEST_SKIP() << "This mpirun crashes on every MPMD line.";
    }
    Debugger job(sandbox,
                 {"--batch", "mpirun", "-n", "2", program("ring"), ":", "-n", "1", program("binding_f08")});
    EXPECT_EQ(job.start(), "0-1 start " + at("start") + "; 2 start " + mark("binding.F90", "start"));
    EXPECT_EQ(summary(job.must("break " + at("ready"))), "0-1: " + at("ready") + "; 2: pending");
    EXPECT_EQ(job.go("on 0-1 continue"), "0-1 breakpoint " + at("ready"));
    EXPECT_EQ(job.print("$size + 0"), "0-2: 3");
}

TEST(Launch, AProgramWithoutALauncherIsOneRank) {
    const Sandbox sandbox;
    Debugger job(sandbox, {program("ring")});
    EXPECT_EQ(job.start(), "0 start " + at("start"));
    EXPECT_EQ(job.go("continue"), "0 exited 0");
}

TEST(Launch, StartAtMainInCAndFortranAndThroughAShell) {
    const Sandbox sandbox;
    if (sandbox.mpirunCrashesOnMpmd()) {
        GTEST_SKIP() << "This mpirun crashes on every MPMD line.";
    }
    Debugger job(sandbox, {"--batch", "--start-at", "main", "mpirun", "-n", "2", "sh", "-c", "\"$0\"; true",
                           program("ring"), ":", "-n", "1", program("binding_usempi")});
    EXPECT_EQ(job.start(), "0-1 start " + at("main") + "; 2 start " + mark("binding.F90", "main"));
    EXPECT_EQ(job.watch("$rank"), "0: 0; 1: 1; 2: 2");
    job.must("on 0-1 break " + at("ready"));
    job.must("continue");
    EXPECT_EQ(summary(job.must("on 0-1 print me")), "0: 0; 1: 1");
}

TEST(Launch, FromAnInstallationWhosePathHasASpace) {
    const Sandbox sandbox;
    const auto prefix = sandbox.folder() + "/my tools";
    std::filesystem::create_directories(prefix + "/lib");
    std::filesystem::copy(std::string(buildFolder) + "/bin", prefix + "/bin");
    std::filesystem::copy(std::string(buildFolder) + "/lib/rankdbg", prefix + "/lib/rankdbg");
    Debugger job(sandbox, sandbox.command({prefix + "/bin/rankdbg", "serve", "-n", "2", program("ring")}));
    EXPECT_EQ(job.start(), "0-1 start " + at("start"));
}

TEST(Launch, OutputIsLabelledAndShownOnce) {
    const Sandbox sandbox;
    Debugger job(sandbox, {"--grace", "1500", "-n", "2", program("ring"), "talk"});
    job.must("break " + at("barrier"));
    job.must("continue");
    EXPECT_EQ(job.output("1"), "out 1\n"); // before the stop, though C would keep it in its buffer
    EXPECT_EQ(job.output("0", Stream::Stderr), "err 0\n");
    job.must("continue");
    job.quit();
    EXPECT_EQ(job.output("") + job.output("", Stream::Stderr), "");
}

TEST(Launch, AFloodOfOutputArrivesWholeAndOnce) {
    const Sandbox sandbox;
    const auto run = sandbox.rankdbg({"--batch", "--json", "-n", "2", program("ring"), "flood"});
    std::size_t lines = 0;
    for (auto at = run.out.find("\\n"); at != std::string::npos; at = run.out.find("\\n", at + 1)) {
        ++lines;
    }
    EXPECT_EQ(lines, 2 * 20000U + 1);
}

TEST(Launch, WithoutDebugInformationItSaysSo) {
    const Sandbox sandbox;
    Debugger job(sandbox, {"-n", "2", program("ring_nodebug")});
    EXPECT_EQ(job.start(), "0-1 start main");
    EXPECT_THAT(job.awaitNotice("no debug information").text, HasSubstr("-g"));
    EXPECT_THAT(job.run("print me").message.value(), HasSubstr("-g"));
    EXPECT_THAT(summary(job.run("list")), HasSubstr("-g"));
    EXPECT_EQ(job.go("continue"), "0-1 exited 0");
}

TEST(Launch, EachFailureNamesItsCause) {
    struct Case {
        Words arguments;
        int status;
        Words said;
    };
    const Sandbox sandbox;
    const auto ring = program("ring");
    const auto brokenGdb = sandbox.write("gdb", "#!/bin/sh\necho 'libpython.so is missing' >&2\nexit 127\n");
    const std::vector<Case> cases = {
        {{"-n", "2", "./nothing"}, 3, {"./nothing", "no such program"}},
        {{"mpirun", "-n", "2", "./nothing"}, 3, {"./nothing", "mpirun ended with"}},
        {{"mpirum", "-n", "2", ring}, 3, {"mpirum", "no such program"}},
        {{"mpirun", "--nonsense", ring}, 3, {"--nonsense", "mpirun ended with"}},
        {{"--gdb", "/no/gdb", "-n", "2", ring}, 3, {"/no/gdb", "--gdb"}},
        {{"--gdb", brokenGdb, "-n", "2", ring}, 3, {"libpython.so is missing", "--gdb"}},
        {{"-n", "2", ring, "early"}, 3, {"cannot open the input", "exit code 7", "--start-at main"}},
        {{"-n", "2", "true"}, 3, {"links no MPI"}},
        {{"--start-timeout", "0.5", "mpirun", "-n", "1", "sleep", "600"}, 3, {"MPI_Init", "--start-timeout"}},
        {{"--ranks", "5", "-n", "2", ring}, 3, {"only ranks 0-1"}},
        {{"--stpo", "all", ring}, 2, {"Did you mean \"--stop\""}},
        {{"--stop", "some", ring}, 2, {"all, single"}},
        {{"-n", "0", ring}, 2, {"-n"}},
        {{"-x", "no-script", "-n", "2", ring}, 2, {"no-script"}},
        {{"--time", "5", ring}, 2, {"--submit"}},
        {{}, 2, {"Name a program"}},
    };
    for (auto [arguments, status, said] : cases) {
        arguments.insert(arguments.begin(), "--batch");
        const auto run = sandbox.rankdbg(arguments);
        EXPECT_EQ(run.exit.code, status) << run.err;
        for (const auto& words : said) {
            EXPECT_THAT(run.out + run.err, HasSubstr(words));
        }
    }
}

} // namespace
} // namespace rankdbg::test
