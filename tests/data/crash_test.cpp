// Ranks that fail stop alive, at the user's line.
#include "data/fixture.hpp"

#include <filesystem>
#include <fmt/core.h>

namespace rankdbg::test {
namespace {

using testing::HasSubstr;

class Crash : public DataJob {
protected:
    // Rank N fails in the way that row N names. Each row has the program's argument and the expected cause.
    Debugger& expectFailures(const std::string& path, const std::string& source,
                             const std::vector<std::pair<std::string, std::string>>& rows) {
        Words ways;
        Words expected;
        for (const auto& [way, cause] : rows) {
            expected.push_back(fmt::format("{}: {} at {}", ways.size(), cause, at(source, way)));
            ways.push_back(way);
        }
        auto& job = start(path, static_cast<int>(ways.size()), ways);
        job.must("continue");
        Words found;
        for (const auto& [ranks, failure] : job.ask<reply::Failures>("failures").groups) {
            found.push_back(fmt::format("{}: {}{} at {}:{}", ranks.toString(),
                                        failure.cause.value_or(failure.signal.value_or("")),
                                        failure.code ? fmt::format(" {}", *failure.code) : "",
                                        failure.place.file.value_or(""), failure.place.line.value_or(0)));
        }
        EXPECT_EQ(found, expected);
        return job;
    }
};

TEST_F(Crash, Cpp) {
    auto& job = expectFailures(program("crash_cpp"), "crash.cpp",
                               {{"segv", "SIGSEGV"},
                                {"fpe", "SIGFPE"},
                                {"abort", "abort"},
                                {"assert", "assert"},
                                {"throw", "exception"},
                                {"at", "exception"},
                                {"mpi-abort", "MPI_Abort 42"},
                                {"mpi-error", "mpi-error"},
                                {"exit", "exit 114"}});
    EXPECT_EQ(job.print("zero"), "0-8: 0");
    EXPECT_THAT(job.transcript(), HasSubstr("Floating-point division by zero."));
    job.must("on 8 continue");
    EXPECT_EQ(job.await<event::Exited>().exit.code, 114);
    EXPECT_EQ(job.quit(), 4);
}

TEST_F(Crash, Fortran) {
    auto& job = expectFailures(program("crash_fortran"), "crash.f90",
                               {{"bounds", "runtime-error 2"},
                                {"allocate", "runtime-error 1"},
                                {"io", "runtime-error 2"},
                                {"error-stop", "error-stop 1"},
                                {"stop", "exit 5"},
                                {"mpi-abort", "MPI_Abort 42"}});
    EXPECT_EQ(job.print("me - $rank"), "0-5: 0");
    EXPECT_THAT(job.output("0", Stream::Stderr), HasSubstr("above upper bound"));
    EXPECT_EQ(job.quit(), 4);
}

TEST_F(Crash, Sanitizer) {
    auto& job = expectFailures(program("crash_asan"), "crash.cpp", {{"overflow", "sanitizer"}});
    EXPECT_THAT(job.output("0", Stream::Stderr), HasSubstr("heap-buffer-overflow"));
    EXPECT_EQ(job.ask<reply::Stacks>("where").groups.at(0).value->frames.at(0).place.file, "crash.cpp");
    job.quit();
    auto& undefined = expectFailures(program("crash_ubsan"), "crash.cpp", {{"undefined", "sanitizer"}});
    undefined.changes();
    EXPECT_EQ(undefined.go("continue"), "0 exited 0");
    EXPECT_THAT(undefined.output("0", Stream::Stderr), HasSubstr("signed integer overflow"));
}

TEST_F(Crash, InAnotherThreadAndAtTheEndOfTheStack) {
    expectFailures(program("crash_cpp"), "crash.cpp", {{"thread", "SIGSEGV"}}).quit();
    auto& job = start(program("crash_cpp"), 1, {"deep"});
    job.must("continue");
    EXPECT_EQ(job.all<event::Stopped>().back().stop.place.function, "descend");
    EXPECT_EQ(job.ask<reply::Stacks>("where").groups.front().value->cut, true);
}

TEST_F(Crash, MpichStopsOnlyAtFatalErrors) {
    const auto path = std::string(buildFolder) + "/tests/data/crash_mpich";
    if (!std::filesystem::exists(path)) {
        GTEST_SKIP() << "MPICH is not installed";
    }
    expectFailures(path, "crash.cpp", {{"mpi-error", "mpi-error"}, {"mpi-abort", "MPI_Abort 42"}}).quit();
    EXPECT_EQ(start(path, 1, {"survive"}).go("continue"), "0 exited 0");
}

TEST_F(Crash, NormalWorkAndALateExitCodePass) {
    auto& job = start(program("crash_cpp"), 1, {"work"});
    EXPECT_EQ(job.go("continue"), "0 exited 0");
    EXPECT_EQ(job.output("0"), "5 signals\nchild 7, shell 3\n");
    EXPECT_EQ(job.quit(), 0);
    EXPECT_EQ(start(program("crash_cpp"), 1, {"late"}).go("continue"), "0 exited 114");
}

TEST_F(Crash, AFloodOfBadBytesLeavesCommandsWorkingAndTheTerminalAlone) {
    const auto run =
        sandbox.rankdbg({"--batch", "-ex", "on 1 tbreak " + at("crash.cpp", "flooded") + " --stop single",
                         "-ex", "on 1 continue", "-ex", "on 1 continue &", "-ex", "on 0 print argc", "-ex",
                         "interrupt", "-n", "2", program("crash_cpp"), "idle", "flood"});
    EXPECT_THAT(run.out, HasSubstr("0  3\n"));
    EXPECT_THAT(run.out, HasSubstr("[1] 0 \uFFFD\uFFFD^[[2J\n"));
    EXPECT_EQ(run.out.find_first_of("\033\x9b\xff"), std::string::npos);
}

TEST_F(Crash, StandardInputReachesRankZero) {
    EXPECT_THAT(sandbox.rankdbg({"--batch", "-n", "1", program("crash_cpp"), "read"}, "x").out,
                HasSubstr("[0] read x\n"));
}

} // namespace
} // namespace rankdbg::test
