// What can be tested inside a rank, and what `info breakpoints` says of the rest.
#include "patches/fixture.hpp"

namespace rankdbg::test {
namespace {

using testing::HasSubstr;
using FastConditions = HotJob;

TEST_F(FastConditions, StopAtACellAndWhenAValueGoesNegative) {
    auto& job = start(program("sweep_O0"), 2);
    job.must("break " + inSweep("cell") + " if i == 700 .and. j == 900 + $rank");
    EXPECT_EQ(listed(job, 1).fast, true);
    EXPECT_EQ(job.go("continue"), "0-1 breakpoint " + inSweep("cell"));
    EXPECT_EQ(job.print("j"), "0: 900; 1: 901");
    job.must("condition 1 blocks(2)%rho(i, j) < 0 .and. field(i, j) < floor_value .or. allocated(never) "
             ".and. never(1) > 0");
    EXPECT_EQ(job.go("continue"), "0-1 breakpoint " + inSweep("cell"));
    EXPECT_EQ(job.print("[i, j]"), "0-1: (700, 900)");
    EXPECT_EQ(listed(job, 1).hits, 2);
    EXPECT_EQ(job.go("continue"), "0-1 exited 0");
    EXPECT_EQ(job.output("0"), "3002995200.0 507536056 1500000\n");
}

TEST_F(FastConditions, IgnoredHitsAreCountedExactlyInThreadsToo) {
    auto& job = start(program("sweep_O0"), 1);
    job.must("break " + inSweep("cell"));
    job.must("ignore 1 1234566");
    EXPECT_EQ(job.go("continue"), "0 breakpoint " + inSweep("cell"));
    EXPECT_EQ(job.print("[i, j]"), "0: (567, 235)");
    EXPECT_EQ(listed(job, 1).hits, 1234567);
    job.must("delete 1");
    job.must("break " + inSweep("thread") + " if mod(i, 2) == 0 .and. field(i, j) > 0 .and. own_count > 0");
    job.must("ignore 2 1000000");
    runTo(inSweep("end"));
    EXPECT_EQ(listed(job, 2).hits, 502 * 1004);
    EXPECT_EQ(listed(job, 2).ignore, 1000000 - 502 * 1004);
}

TEST_F(FastConditions, AStepPassesOverAHotCall) {
    auto& job = start(program("sweep_O0"), 1);
    runTo(inSweep("call"));
    job.must("break " + inSweep("cell") + " if field(i, j) < 0");
    EXPECT_THAT(job.go("next"), testing::StartsWith("0 step sweep.f90"));
    EXPECT_EQ(job.print("total"), "0: 1001000000");
    EXPECT_EQ(job.go("continue"), "0 breakpoint " + inSweep("cell"));
    EXPECT_THAT(job.go("next"), testing::StartsWith("0 step sweep.f90"));
    EXPECT_EQ(listed(job, 2).hits, 1);
}

TEST_F(FastConditions, AFourByteLineBeforeALabelIsPatched) {
    auto& job = start(program("sweep_O0"), 1);
    job.must("break " + inSweep("short") + " if rare == 1400000");
    EXPECT_EQ(job.go("continue"), "0 breakpoint " + inSweep("short"));
    EXPECT_EQ(job.print("k"), "0: 2800002");
}

TEST_F(FastConditions, OptimisedCode) {
    auto& job = start(program("hot_O2"), 1, {"cells"});
    job.must("break " + inHot("weigh") + " if i == 1999998 || sum < 0");
    EXPECT_EQ(job.go("continue"), "0 breakpoint " + inHot("weigh"));
    EXPECT_EQ(job.print("sum"), "0: 1999995");
}

TEST_F(FastConditions, VectorsPointersEnumeratorsAndAFaultInTheCondition) {
    auto& job = start(program("hot_O0"), 1, {"cells"});
    job.must("break " + inHot("weigh") +
             " if cells[i].phase == Liquid && std::abs(cells[i].mass) > 1.5 && ownPasses > i");
    job.must("break " + inHot("weigh") + " if cells[i].next->mass < 0 || isnan(sum) || cells.size() == 0");
    EXPECT_EQ(job.go("continue"), "0 breakpoint " + inHot("weigh"));
    EXPECT_EQ(job.print("i"), "0: 1500000");
    EXPECT_THAT(lastNote(job), HasSubstr("Cannot access memory"));
    EXPECT_EQ(job.go("continue"), "0 exited 0");
    EXPECT_EQ(sandbox.read("result"), "1999997\n");
}

TEST_F(FastConditions, AGlobalOfAnotherFileIsReadInAKernelAndInItsOpenMpRegion) {
    sandbox.write("main.cpp", R"(#include <mpi.h>
int step, tick = -1;
namespace sim { int tick; long sweep(); }
long plain();
int main() {
    MPI_Init(nullptr, nullptr);
    for (step = 1; step <= 3; ++step) {
        sim::tick = 10 * step;
        plain();
        sim::sweep();
    }
    MPI_Finalize();
}
)");
    sandbox.write("kernel.cpp", R"(long plain() {
    long sum = 0;
    for (int i = 0; i < 2000000; ++i)
        sum += i;
#pragma omp parallel for reduction(+ : sum) num_threads(2)
    for (int i = 0; i < 2000000; ++i)
        sum += i;
    return sum;
}
namespace sim {
long sweep() {
    long sum = 0;
    for (int i = 0; i < 2000000; ++i)
        sum += i;
    return sum;
}
}
)");
    ASSERT_TRUE(io::capture(sandbox.command({"mpicxx", "-g", "-fopenmp", "main.cpp", "kernel.cpp"}),
                            std::chrono::minutes(1))
                    .value()
                    .exit.clean());
    auto& job = start("./a.out", 1);
    job.must("break kernel.cpp:4 if step == 2 && sim::tick == 20 && tick == -1 && i == 7");
    job.must("break kernel.cpp:14 if tick == 20 && ::tick == -1 && i == 8");
    job.must("break kernel.cpp:7 if step == 3 && i == 9");
    for (const int number : {1, 2, 3}) {
        ASSERT_EQ(listed(job, number).whySlow, std::nullopt) << number;
    }
    for (const auto* expected : {"0: 207", "0: 208", "0: 309"}) {
        job.go("continue");
        EXPECT_EQ(job.print("100 * step + i"), expected);
    }
    EXPECT_EQ(job.go("continue"), "0 exited 0");
}

TEST_F(FastConditions, ALibraryThatIsLoadedLater) {
    auto& job = start(program("hot_O0"), 2, {"plugin", program("libhot_plugin.so")});
    const auto line = mark("../patches/hot_plugin.c", "plugin");
    job.must("break " + line + " if i == 2999990 + $rank");
    EXPECT_EQ(job.go("continue"), "0-1 breakpoint " + line);
    EXPECT_EQ(job.print("i"), "0: 2999990; 1: 2999991");
}

TEST_F(FastConditions, TheListSaysWhyOneIsSlow) {
    auto& job = start(program("sweep_O0"), 1);
    job.must("break " + inSweep("cell") + " if maxval(field) > 5");
    job.must("break " + inSweep("cell") + " if i < 0");
    job.must("break " + inSweep("thread") + " if exp(field(i, j)) > 5");
    job.must("break " + inSweep("end"));
    EXPECT_EQ(listed(job, 1).whySlow, "It uses a whole array, and not one element.");
    EXPECT_EQ(listed(job, 2).whySlow, "Breakpoint 1 at the same place is slow.");
    EXPECT_EQ(listed(job, 3).whySlow, "Only the debugger can compute `exp(field(i, j))`.");
    EXPECT_EQ(listed(job, 3).fast, false);
    EXPECT_EQ(listed(job, 4).fast, std::nullopt);
}

TEST_F(FastConditions, ATraceKeepsItsOrderAndItsLastHitsBeforeTheExit) {
    auto& job = start(program("hot_O0"), 1, {"spin"});
    job.must("trace " + inHot("spin") + " i, i * 0.5 if i % 25 == 24");
    EXPECT_EQ(job.go("continue"), "0 exited 0");
    const auto traces = job.all<event::Trace>();
    ASSERT_EQ(traces.size(), 40000U);
    for (std::int64_t hit = 0; const auto& trace : traces) {
        ASSERT_EQ(trace.hit, ++hit);
        ASSERT_THAT(summary(trace.groups),
                    testing::StartsWith("0: i = " + std::to_string(25 * hit - 1) + ','));
    }
    EXPECT_EQ(summary(traces.back().groups), "0: i = 999999, i * 0.5 = 499999.5");
}

} // namespace
} // namespace rankdbg::test
