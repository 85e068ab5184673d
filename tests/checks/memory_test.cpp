// --check-memory, `catch nan` and exhausted resources, as a user meets them.
#include "io/files.hpp"
#include "support/debugger.hpp"

#include <filesystem>
#include <fstream>
#include <gmock/gmock.h>
#include <unistd.h>

namespace rankdbg::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class MemorySession : public testing::Test {
protected:
    static std::string at(const std::string& name) {
        return mark("../checks/programs/memory_sessions.c", name);
    }
    static std::string path() { return std::string(buildFolder) + "/tests/checks/check_memory_sessions"; }

    static Words arguments(const std::string& name, Words options, int ranks = 1) {
        options.insert(options.end(), {"--grace", "30000", "-n", std::to_string(ranks), path(), name});
        return options;
    }

    std::string batch(int status, Words words) {
        words.insert(words.begin(), "--batch");
        const auto run = sandbox.rankdbg(words);
        EXPECT_EQ(run.exit.code, status) << run.out << run.err;
        return run.out + run.err;
    }

    static std::string latestText(const Debugger& job) {
        const auto findings = job.all<event::Finding>();
        return findings.empty() ? "" : findings.back().text;
    }

    Sandbox sandbox;
};

using Heap = MemorySession;
using CatchNan = MemorySession;
using Exhausted = MemorySession;

TEST_F(Heap, AnOverrunStopsAtItsInstructionAndTheProgramGoesOn) {
    Debugger job(sandbox, arguments("overruns", {"--check-memory"}));
    job.start();
    job.must("break " + at("overruns"));
    job.go("continue");
    job.must("delete");
    EXPECT_EQ(job.go("next"), "0 check " + at("overruns"));
    EXPECT_EQ(latestText(job),
              "It writes 0 bytes past the 8,000 of `u`, allocated at " + at("allocates") + '.');
    EXPECT_EQ(job.ask<reply::Stacks>("where").groups.at(0).value->frames.at(0).place.function, "overruns");
    EXPECT_EQ(job.go("next"), "0 step " + at("after"));
    EXPECT_EQ(job.go("continue"), "0 exited 0");
    EXPECT_EQ(job.output("0"), "read back 7\n");
    EXPECT_EQ(job.quit(), 4);
}

TEST_F(Heap, TheGuardPageCanGoBelowOrBeLeftOut) {
    EXPECT_THAT(batch(4, arguments("overruns", {"--check-memory", "--guard-page", "below"})),
                AllOf(HasSubstr("Heap overflow in overruns at " + at("underruns")),
                      HasSubstr("writes 8 bytes before the 8,000")));
    EXPECT_THAT(batch(4, arguments("overruns", {"--check-memory", "--guard-page", "none"})),
                AllOf(HasSubstr("Heap overflow in overruns at " + at("frees")),
                      HasSubstr("written 0 bytes past the 8,000")));
    EXPECT_THAT(batch(2, arguments("overruns", {"--guard-page", "below"})),
                HasSubstr("is for --check-memory"));
    EXPECT_THAT(batch(2, arguments("overruns", {"--check-memory", "--guard-page", "up"})),
                HasSubstr("above, below or none"));
}

TEST_F(Heap, WhatNoDebuggerSeesIsStillTold) {
    EXPECT_THAT(batch(4, arguments("early", {"--check-memory"})),
                AllOf(HasSubstr("Heap overflow before MPI_Init"),
                      HasSubstr("Heap overflow in overruns at " + at("overruns"))));
    sandbox.write("known", "* overruns\n");
    EXPECT_THAT(batch(0, arguments("overruns", {"--check-memory", "--ranks", "0", "--suppress", "known"}, 2)),
                HasSubstr("Heap overflow on rank 1, which is not debugged"));
}

TEST_F(Heap, TheProgramKeepsItsOwnHandler) {
    EXPECT_THAT(
        batch(4, arguments("handles", {"--check-memory"})),
        AllOf(HasSubstr("own handler 1"), HasSubstr("Heap overflow in overruns at " + at("overruns"))));
}

TEST_F(Heap, NeitherACallNorABlockedSignalHidesAFault) {
    EXPECT_THAT(batch(4, arguments("twice", {"--check-memory", "-ex", "continue", "-ex", "print inverse(2.0)",
                                             "-ex", "continue"})),
                AllOf(HasSubstr("0  0.5"), HasSubstr("Heap overflow in twice at " + at("second"))));
    EXPECT_THAT(batch(4, arguments("blocks", {"--check-memory"})),
                AllOf(HasSubstr("SIGSEGV in overruns at " + at("overruns")),
                      HasSubstr("0 bytes past a block of 8,000 bytes")));
}

TEST_F(Heap, LargeBlocksStayGuardedWhenMappingsRunShort) {
    if (std::stol(io::readFile("/proc/sys/vm/max_map_count").value()) > 200'000) {
        GTEST_SKIP() << "This system allows so many mappings that they do not run short.";
    }
    const auto said = batch(4, arguments("crowds", {"--check-memory", "-ex", "continue", "-ex", "continue"}));
    EXPECT_THAT(said, AllOf(HasSubstr("A limit of the checks"),
                            HasSubstr("Heap overflow in crowds at " + at("crowded")),
                            HasSubstr("after it was freed")));
}

TEST_F(Heap, ShowsWhatGrowsAndWhatIsLost) {
    Debugger job(sandbox, arguments("grows", {"--check-memory"}, 3));
    job.start();
    job.must("break " + at("step"));
    job.go("continue");
    EXPECT_EQ(job.ask<reply::Heap>("on 0 heap").groups.at(0).value->bytes, 8300);
    job.must("heap");
    job.go("continue");
    const auto grown = job.must("heap");
    EXPECT_EQ(grown.message, "The heap of rank 1 has grown by 1 MiB, against 300 bytes on the median rank. "
                             "Most of that is from grows at " +
                                 at("grows") + '.');
    const auto use = replyOf<reply::Heap>(grown).groups.at(1).value.value();
    EXPECT_EQ(brief(use.lines.at(0).place), at("grows"));
    EXPECT_EQ(use.lines.at(0).blocks, 2);
    EXPECT_EQ(use.peak, use.bytes);

    EXPECT_EQ(summary(job.must("heap field + 5")),
              "0-2: Byte 40 of a block of 8,000 bytes, allocated in grows at " + at("field") + '.');
    EXPECT_THAT(summary(job.must("heap gone")), HasSubstr("and freed in grows at " + at("gone")));
    EXPECT_THAT(summary(job.must("heap &step")), HasSubstr("in no block"));

    EXPECT_EQ(summary(job.must("leaks")), "0-2: 600 bytes leaked in 2 blocks.");
    EXPECT_EQ(latestText(job), "Nothing points to 600 bytes in 2 blocks allocated here.");
    job.must("delete");
    EXPECT_EQ(job.go("continue"), "0-2 exited 0");
    const auto all = job.ask<reply::FindingList>("findings").findings;
    ASSERT_EQ(all.size(), 1);
    EXPECT_EQ(all[0].suppress, "leak " + at("loses"));
    EXPECT_EQ(all[0].count, 9);
    EXPECT_EQ(job.quit(), 0);
}

TEST_F(Heap, IsCheckedBehindAWrapperThatDropsTheLibraries) {
    for (const std::string dropping : {"unset LD_PRELOAD", "unset LD_PRELOAD RANKDBG_SOCKET"}) {
        EXPECT_THAT(batch(4, {"--check-memory", "mpirun", "-n", "1", "sh", "-c",
                              dropping + "; exec \"$0\" \"$1\" overruns",
                              std::string(buildFolder) + "/bin/rankdbg-rank", path()}),
                    HasSubstr("Heap overflow in overruns at " + at("overruns")));
    }
}

TEST_F(Heap, NeedsTheOption) {
    EXPECT_THAT(batch(1, arguments("grows", {"-ex", "leaks"})),
                HasSubstr("Start the session with --check-memory"));
}

TEST_F(CatchNan, StopsEachTimeUntilTheLineIsSuppressed) {
    Debugger job(sandbox, arguments("divides", {}, 2));
    job.start();
    job.must("catch nan");
    EXPECT_EQ(job.go("continue"), "0-1 check " + at("divides"));
    EXPECT_EQ(latestText(job), "1 / 0 gives Inf.");
    EXPECT_EQ(job.go("continue"), "0-1 check " + at("divides"));
    EXPECT_EQ(latestText(job), "2 / 0 gives Inf.");
    EXPECT_EQ(job.must("suppress").message, "Left out from now on: division-by-zero " + at("divides"));
    EXPECT_EQ(job.go("continue"), "0-1 check " + at("subtracts"));
    EXPECT_EQ(job.go("next"), "0-1 step " + at("log"));
    EXPECT_EQ(job.go("continue"), "0-1 check " + at("log"));
    EXPECT_EQ(latestText(job), "The call of log gives NaN.");
    EXPECT_EQ(job.go("continue"), "0-1 exited 0");
    EXPECT_EQ(job.output("0"), "sum inf\nmade 1 1\nmasks 0x1900\n");

    job.must("restart");
    job.changes();
    EXPECT_EQ(job.go("continue"), "0-1 check " + at("subtracts"));
}

TEST_F(CatchNan, TakesAConditionAndDeleteRestoresTheMasks) {
    Debugger job(sandbox, arguments("divides", {}));
    job.start();
    job.must("catch nan if step == 3");
    EXPECT_EQ(job.go("continue"), "0 check " + at("divides"));
    EXPECT_EQ(latestText(job), "3 / 0 gives Inf.");
    EXPECT_EQ(job.print("inverse(0.0)"), "0: inf");
    job.must("delete");
    EXPECT_EQ(job.go("continue"), "0 exited 0");
    EXPECT_EQ(job.output("0"), "sum inf\nmade 1 1\nmasks 0x1f80\n");
}

TEST_F(CatchNan, HarmsNoChildAndLeavesTheProgramsOwnTrapACrash) {
    EXPECT_THAT(batch(0, arguments("forks", {"-ex", "catch nan", "-ex", "continue"})), HasSubstr("child 0"));
    EXPECT_THAT(batch(4, arguments("traps", {"-ex", "catch nan", "-ex", "continue"})),
                HasSubstr("SIGFPE in traps at " + at("traps")));
}

TEST_F(CatchNan, SaysWhenItHasToPause) {
    EXPECT_THAT(batch(0, arguments("compares", {"-ex", "catch nan", "-ex", "continue"})),
                AllOf(HasSubstr("less 0"), HasSubstr("may miss one")));
}

TEST_F(Exhausted, AStackNamesItsLargestVariableAndTheLimitThatDiffers) {
    const auto said =
        batch(4, {"mpirun", "-n", "1", "sh", "-c", "ulimit -s 4000; exec \"$0\" smooth", path()});
    EXPECT_THAT(said,
                AllOf(HasSubstr("Stack overflow in smooth"), HasSubstr("`scratch` takes 16,000,000"),
                      HasSubstr("`ulimit -s` is 4000, but your shell's is"), HasSubstr("SIGSEGV in smooth")));
}

TEST_F(Exhausted, AThreadsStackNamesOpenMpsVariable) {
    EXPECT_THAT(
        batch(4, arguments("inThread", {"--env", "OMP_STACKSIZE=1M"})),
        AllOf(HasSubstr("overflowed its 1 MiB"), HasSubstr("OMP_STACKSIZE is 1M. Set OMP_STACKSIZE=64M")));
}

TEST_F(Exhausted, ARecursionIsCalledOne) {
    EXPECT_THAT(batch(4, {"mpirun", "-n", "1", "sh", "-c", "ulimit -s 4000; exec \"$0\" recurs", path()}),
                AllOf(HasSubstr("Each frame of descend takes"), HasSubstr("whether the recursion ends")));
}

// A control group of version 1 below our own, so the limit is the kernel's real one.
TEST_F(Exhausted, ARankThatTheKernelKillsForMemoryIsToldFromAnother) {
    EXPECT_THAT(batch(4, arguments("killsItself", {})), Not(HasSubstr("Out of memory")));
    const auto own = io::readFile("/proc/self/cgroup").value_or("");
    const auto from = own.find(":memory:") + 8;
    const auto group = "/sys/fs/cgroup/memory" + own.substr(from, own.find('\n', from) - from) +
                       "/rankdbg-test-" + std::to_string(::getpid());
    if (std::error_code error;
        own.find(":memory:") == std::string::npos || !std::filesystem::create_directory(group, error)) {
        GTEST_SKIP() << "No control group for memory can be made here.";
    }
    std::ofstream(group + "/memory.limit_in_bytes") << (200 << 20);
    std::ofstream(group + "/memory.swappiness") << 0;
    const auto said = batch(4, {"mpirun", "-n", "2", "sh", "-c",
                                "echo $$ > \"$1\"/cgroup.procs; exec \"$0\" hoards", path(), group});
    std::error_code ignored;
    std::filesystem::remove(group, ignored);
    EXPECT_THAT(said, AllOf(HasSubstr("1  Out of memory"), HasSubstr("against a limit of 200 MiB"),
                            HasSubstr("The other rank on its node had")));
}

} // namespace
} // namespace rankdbg::test
