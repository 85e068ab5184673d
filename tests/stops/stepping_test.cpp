// Where `step` and `next` stop in Fortran, and around the C++ standard library.
#include "stops/fixture.hpp"

namespace rankdbg::test {
namespace {

using Stepping = DataJob;

std::string cpp(const std::string& name) {
    return line("stepping.cpp", name);
}

TEST_F(Stepping, EntersAProcedureAtItsFirstStatement) {
    auto& job = start(program("places_O0"), 2);
    runTo(line("places.f90", "call-continued"));
    EXPECT_EQ(job.go("step"), "0-1 step " + kernel("continued"));
    EXPECT_EQ(job.print("a(1)"), "0-1: 3");
    runTo(line("places.f90", "call-automatic"));
    EXPECT_EQ(job.go("step"), "0-1 step " + kernel("automatic"));
    EXPECT_EQ(job.print("size(work)"), "0-1: 18");
}

TEST_F(Stepping, ACountAndAFalseConditionLeaveTheSetUpUnseen) {
    auto& job = start(program("places_O0"), 2);
    runTo(line("places.f90", "call-continued"));
    job.must("break continued if lo > 1");
    EXPECT_EQ(job.go("step 2"), "0-1 step " + kernel("continued-loop"));
}

TEST_F(Stepping, ShowsStatementsInTheOrderInWhichTheyRun) {
    auto& job = start(program("places_O0"), 2);
    runTo(kernel("blocks"));
    for (const char* name : {"associate", "associate-body", "associate-last"}) {
        EXPECT_EQ(job.go("next"), "0-1 step " + kernel(name));
    }
    job.must("tbreak synchronise");
    EXPECT_EQ(job.go("continue"), "0-1 breakpoint " + line("places.f90", "synchronise"));
    EXPECT_EQ(job.go("next"), "0-1 step " + line("places.f90", "synchronised"));
}

TEST_F(Stepping, PassesOverTheStandardLibraryButEntersItsCallbacks) {
    auto& job = start(program("stepping"), 2);
    runTo(cpp("push"));
    EXPECT_EQ(job.go("step"), "0-1 step " + cpp("call"));
    EXPECT_EQ(job.print("values[2]"), "0-1: 4") << "also with the matrix's GDB that has no Python";
    EXPECT_EQ(job.go("step"), "0-1 step " + cpp("scaled"));
    runTo(cpp("sort"));
    EXPECT_EQ(job.go("step"), "0-1 step " + cpp("falling"));
    job.go("next");
    EXPECT_EQ(job.go("next"), "0-1 step " + cpp("each")) << "out of the callback, and out of std::sort";
    for (const char* value : {"0-1: 3", "0-1: 1"}) {
        EXPECT_EQ(job.go("step"), "0-1 step " + cpp("lambda"));
        EXPECT_EQ(job.print("value"), value);
        EXPECT_EQ(job.go("step"), "0-1 step " + cpp("lambda-end"));
    }
    EXPECT_EQ(job.go("step"), "0-1 step " + cpp("accessor"));
    EXPECT_EQ(job.go("step"), "0-1 step " + cpp("grid"));
}

TEST_F(Stepping, AHeaderLineStopsAfterThePrologueWhicheverRankWasLookedAtLast) {
    auto& job = start(program("stepping"), 2);
    runTo(cpp("sort"));
    for (const std::string rank : {"0", "1"}) {
        job.must("on " + rank + " gdb frame");
        job.must("tbreak " + cpp("falling-header"));
        EXPECT_EQ(job.go("continue"), "0-1 breakpoint " + cpp("falling"));
        EXPECT_EQ(job.print("left"), "0-1: 1");
    }
}

TEST_F(Stepping, TheUserChoosesWhatIsSkipped) {
    auto& job = start(program("stepping"), 1);
    runTo(cpp("push"));
    job.must("skip delete");
    EXPECT_THAT(job.go("step"), testing::StartsWith("0 step stl_vector.h:"));
    runTo(cpp("accessor"));
    job.must("skip -rfunction ^std::");
    job.must("skip -rfunction Grid::");
    EXPECT_EQ(job.go("step"), "0 step " + cpp("finalize"));
}

} // namespace
} // namespace rankdbg::test
