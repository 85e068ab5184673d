// Programs and choices that need more than the preload library's plain path.
#include "sites/site.hpp"

namespace rankdbg::test {
namespace {

using testing::HasSubstr;

TEST(Unusual, MpiLinkedStatically) {
    if (!built("ring_static")) {
        GTEST_SKIP() << "MPICH's static library is not installed.";
    }
    const Sandbox sandbox;
    Debugger job(sandbox, {"--grace", "1000", "mpiexec.mpich", "-n", "2", product("rankdbg-rank"),
                           program("ring_static")});
    EXPECT_EQ(job.start(), "0-1 start " + at("main"));
    job.must("on 1 break " + at("barrier"));
    job.must("continue");
    EXPECT_EQ(job.where(), "0: MPI_Barrier < main; 1: main");
    EXPECT_EQ(job.print("me - $rank"), "0-1: 0");
}

TEST(Unusual, TheLaunchLineSetsItsOwnPreload) {
    const Sandbox sandbox;
    for (auto words : {Words{"mpiexec.openmpi", "-n", "2", "-x", "LD_PRELOAD=libutil.so.1"},
                       Words{"mpiexec.openmpi", "-n", "2", "env", "LD_PRELOAD=libutil.so.1"}}) {
        words.push_back(program("ring"));
        Debugger job(sandbox, words);
        EXPECT_EQ(job.start(), "0-1 start " + at("start"));
        EXPECT_THAT(summary(variablesOf(job.must("env LD_PRELOAD")).at(0).groups),
                    HasSubstr(":libutil.so.1"));
    }
}

TEST(Unusual, AGdbThatIsTooOldIsRefused) {
    const Sandbox sandbox;
    // A stand-in: the real GDB, made to give an old one's number.
    const auto old = sandbox.write("old-gdb", "#!/bin/sh\nexec gdb \"$@\" -ex 'set $_gdb_major = 9'\n");
    const auto run = sandbox.rankdbg({"--batch", "--gdb", old, "-n", "1", program("ring")});
    EXPECT_EQ(run.exit.code, 3);
    EXPECT_THAT(run.out + run.err, testing::AllOf(HasSubstr("older than GDB 10"), HasSubstr("--gdb")));
}

TEST(Unusual, PythonWithMpi4py) {
    const Sandbox sandbox;
    if (!io::capture({.argv = {"/usr/bin/python3", "-c", "import mpi4py"}}, io::Duration(30000))
             .value()
             .exit.clean()) {
        GTEST_SKIP() << "python3-mpi4py is not installed.";
    }
    const auto code = "from mpi4py import MPI; import ctypes; ctypes.CDLL('" + program("liblinked.so") +
                      "').linkedTwice(MPI.COMM_WORLD.rank + 5)";
    Debugger job(sandbox, {"--grace", "1500", "-n", "2", "/usr/bin/python3", "-c", code});
    job.must("break linkedTwice");
    job.changes();
    EXPECT_EQ(job.go("continue"), "0-1 breakpoint " + mark("linked.c", "linked"));
    EXPECT_EQ(job.print("n - $rank"), "0-1: 5");
}

TEST(Unusual, ASubsetIsDebuggedWhileTheRestRunFree) {
    const Sandbox sandbox;
    Debugger job(sandbox, {"--grace", "1500", "--ranks", "1, 3", "-n", "4", program("ring"), "talk"});
    job.must("break " + at("after-barrier"));
    job.changes();
    EXPECT_EQ(job.go("continue"), "1,3 breakpoint " + at("after-barrier"));
    EXPECT_EQ(job.print("$size"), "1,3: 4");
    EXPECT_EQ(job.output("2"), "out 2\n");
    EXPECT_THAT(job.run("focus 0").error.value(), HasSubstr("--ranks"));
}

TEST(Restart, SurvivesABrokenRebuildAndTakesTheNextOne) {
    const Sandbox sandbox;
    const auto link = sandbox.folder() + "/solver";
    std::filesystem::create_symlink(program("ring"), link);
    Debugger job(sandbox, {"--grace", "1500", "-n", "2", link, "read"});
    job.must("on 0 break " + at("barrier"));
    std::filesystem::remove(link);
    EXPECT_FALSE(job.run("restart").ok);
    std::filesystem::create_symlink(program("ring"), link);
    job.must("restart");
    job.must("input hello");
    job.must("input --end");
    job.changes();
    EXPECT_THAT(job.go("continue"), testing::StartsWith("0 breakpoint " + at("barrier")));
    EXPECT_EQ(job.output("0"), "read 6 bytes\n");
    EXPECT_EQ(job.quit(), 0);
}

TEST(Unusual, AProgramThatStartsWithASession) {
    if (!built("session_mpich")) {
        GTEST_SKIP() << "MPICH is not installed.";
    }
    const Sandbox sandbox;
    Debugger job(sandbox, {"--grace", "1500", "-n", "2", program("session_mpich")});
    EXPECT_EQ(job.start(), "0-1 start " + mark("session.c", "start"));
    job.must("break " + mark("session.c", "summed"));
    EXPECT_EQ(job.go("continue"), "0-1 breakpoint " + mark("session.c", "summed"));
    EXPECT_EQ(job.print("me - $rank + 10 * sum"), "0-1: 10");
    EXPECT_EQ(job.go("continue"), "0-1 exited 0");
}

} // namespace
} // namespace rankdbg::test
