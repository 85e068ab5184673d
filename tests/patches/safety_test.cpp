// A patched rank computes what it would alone, and looks like itself at every stop.
#include "io/files.hpp"
#include "patches/fixture.hpp"

#include <csignal>
#include <filesystem>

namespace rankdbg::test {
namespace {

class PatchSafety : public HotJob {
protected:
    // A stub's memory appears with the first patch.
    void awaitPatch(const std::string& name) {
        ASSERT_TRUE(eventually([&] {
            const auto pids = sandbox.pidsOf(name);
            return !pids.empty() && io::readFile("/proc/" + std::to_string(pids.front()) + "/maps")
                                            .value_or("")
                                            .find("memfd:rankdbg") != std::string::npos;
        }));
    }
};

TEST_F(PatchSafety, FlagsRedZoneAndFloatingPointStateAreKept) {
    auto& job = start(program("hot_O0"), 1, {"state"});
    job.must("break " + inHot("state") + " if x / 3.0 < -1 || 1.0 / (x - x) < 0 || (x - x) / (x - x) == 0");
    EXPECT_EQ(job.go("continue"), "0 exited 0");
    EXPECT_EQ(sandbox.read("result"), "0\n");
}

TEST_F(PatchSafety, AnExceptionPassesThroughADisplacedCall) {
    auto& job = start(program("hot_O0"), 1, {"throws"});
    job.must("break " + inHot("throws") + " if caught == 299");
    job.must("ignore 1 999");
    EXPECT_EQ(job.go("continue"), "0 breakpoint " + inHot("throws"));
    EXPECT_EQ(job.print("i"), "0: 299999");
    EXPECT_EQ(job.go("continue"), "0 exited 0");
    EXPECT_EQ(sandbox.read("result"), "300\n");
}

TEST_F(PatchSafety, ACrashInADisplacedInstructionIsAtItsOwnLine) {
    auto& job = start(program("hot_O0"), 1, {"crash"});
    job.must("break " + inHot("crash") + " if sum < 0");
    EXPECT_EQ(job.go("continue"), "0 SIGSEGV " + inHot("crash"));
    EXPECT_EQ(job.print("i"), "0: 1000000");
    EXPECT_THAT(summary(job.must("x/i $pc")), testing::HasSubstr("add"));
}

TEST_F(PatchSafety, AForkedChildRunsPastATrueCondition) {
    auto& job = start(program("hot_O0"), 1, {"fork"});
    job.must("break " + inHot("spin") + " if i < 0");
    EXPECT_EQ(job.go("continue"), "0 exited 0");
    EXPECT_EQ(sandbox.read("result"), "7\n");
}

TEST_F(PatchSafety, SignalsThatStopLoseAndRepeatNoPass) {
    auto& job = start(program("hot_O0"), 1, {"timer"});
    job.must("break " + inHot("spin"));
    job.must("ignore 1 2000000000");
    job.must("handle SIGALRM stop");
    for (int i = 0; i < 30; ++i) {
        EXPECT_THAT(job.go("continue"), testing::StartsWith("0 SIGALRM"));
        EXPECT_THAT(job.where(), testing::EndsWith("withTimer < (anonymous namespace)::run < main"));
    }
    runTo(inHot("result"));
    EXPECT_EQ(job.print("result"), "0: " + std::to_string(listed(job, 1).hits.value_or(0)));
}

TEST_F(PatchSafety, StacksAreRightAfterEveryInterrupt) {
    auto& job = start(program("hot_O0"), 1, {"threads"});
    job.must("break " + inHot("spin") + " if i < 0 && sum * 0.5 > -1");
    job.must("trace " + inHot("spin") + " i if i == 99999");
    for (int i = 0; i < 25; ++i) {
        const auto logged = job.all<event::Trace>().size();
        job.must("continue &");
        EXPECT_TRUE(eventually([&] { return listed(job, 2).hits > static_cast<std::int64_t>(logged) + 4; }));
        job.must("interrupt");
        EXPECT_THAT(job.where(), testing::EndsWith("inThreads < (anonymous namespace)::run < main"));
        EXPECT_THAT(summary(job.must("disassemble 'spin'")),
                    testing::Not(testing::ContainsRegex("jmp +0x[0-9a-f]+\n")));
    }
    const auto hits = listed(job, 2).hits.value_or(0);
    const auto ticks = std::stoll(job.print("ticks._M_i").substr(3));
    EXPECT_TRUE(ticks <= hits && hits <= ticks + 2) << ticks << " loops and " << hits << " hits";
}

TEST_F(PatchSafety, ABreakpointThatIsSetAmongRunningThreadsTakesThePatchOut) {
    auto& job = start(program("hot_O0"), 1, {"threads"});
    job.must("break " + inHot("spin") + " if i < -1000000");
    job.must("continue &");
    awaitPatch("hot_O0");
    for (int i = 2; i < 12; ++i) {
        job.must("break " + inHot("spin") + " if i == -" + std::to_string(1000000 + i));
        job.must("delete " + std::to_string(i));
    }
    job.must("break " + inHot("spin") + " if i == -7");
    sandbox.write("done", "");
    EXPECT_EQ(job.await<event::Stopped>([](const auto& stop) { return stop.stop.breakpoint.has_value(); })
                  .stop.breakpoint,
              BreakpointId{12});
}

class LeftAlone : public PatchSafety, public testing::WithParamInterface<const char*> {};

TEST_P(LeftAlone, TheRankEndsAsItWouldAlone) {
    sandbox.write("done", "");
    const auto alone = resultAlone(program("hot_O0"), "threads");
    std::filesystem::remove(sandbox.folder() + "/done");
    auto& job = start(program("hot_O0"), 1, {"threads"});
    // It holds only once nobody watches.
    job.must("break " + inHot("spin") + " if i < 0");
    job.must("trace " + inHot("spin") + " i if i == 99999");
    job.must("continue &");
    EXPECT_TRUE(eventually([&] { return listed(job, 2).hits > 10; }));
    if (GetParam() == std::string("detach")) {
        job.must("detach");
    } else {
        ::kill(job.pid(), SIGSTOP); // or the session would end the job
        ::kill(sandbox.pidsOf("rankdbg-agent").at(0), SIGKILL);
        EXPECT_TRUE(eventually([&] { return sandbox.pidsOf("gdb").empty(); }));
    }
    sandbox.write("done", "");
    EXPECT_TRUE(eventually([&] { return sandbox.read("result") == alone; })) << sandbox.read("result");
    ::kill(job.pid(), SIGCONT);
}
INSTANTIATE_TEST_SUITE_P(Patches, LeftAlone, testing::Values("detach", "killed"));

} // namespace
} // namespace rankdbg::test
