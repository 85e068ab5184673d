// Where breakpoints stop in Fortran.
#include "stops/fixture.hpp"

namespace rankdbg::test {
namespace {

using testing::HasSubstr;
using Places = DataJob;

std::string noteOf(const event::CommandResult& result) {
    return replyOf<reply::Breakpoints>(result).groups.value().front().value->note.value_or("");
}

void expectStop(Debugger& job, const std::string& place, const std::string& expression,
                const std::string& value) {
    EXPECT_EQ(job.go("continue"), "0-1 breakpoint " + place);
    EXPECT_EQ(job.print(expression), "0-1: " + value) << expression << " at " << place;
}

TEST_F(Places, InitHasStoredItsResultsAtTheFirstStop) {
    auto& job = start(program("places_O0"), 2);
    EXPECT_EQ(job.print("ierr"), "0-1: 0");
    EXPECT_EQ(job.print("provided"), "0-1: 1");
}

TEST_F(Places, AProcedureStopsOnceAtItsFirstStatementWithItsBoundsSet) {
    auto& job = start(program("places_O0"), 2);
    for (const char* name :
         {"continued", "AUTOMATIC", "Kernels::Doubled", "loops_first", "associates_first", "threads_first",
          "synchronise", "included", "LEGACY", "hosts", "selects_first"}) {
        EXPECT_EQ(noteOf(job.must(std::string("break ") + name)), "");
    }
    expectStop(job, kernel("continued"), "a(1)", "3");
    expectStop(job, kernel("automatic"), "size(work)", "18");
    expectStop(job, kernel("doubled"), "v(7)", "7");
    expectStop(job, kernel("loops-first"), "n", "5");
    expectStop(job, kernel("associates-first"), "size(a)", "5");
    expectStop(job, kernel("threads-first"), "size(a)", "6");
    expectStop(job, line("places.f90", "synchronise"), "size(field)", "7");
    expectStop(job, line("included.inc", "included"), "n", "2");
    expectStop(job, line("legacy.f", "legacy"), "grid(2,3)", "1.5");
    expectStop(job, kernel("hosts"), "size(grid)", "6");
    expectStop(job, kernel("selects-first"), "word", "'other'");
    EXPECT_EQ(job.go("continue"), "0-1 exited 0");
}

TEST_F(Places, TheDebugInformationAloneFindsTheFirstStatement) {
    auto& job = start(program("places_moved"), 2);
    for (const auto& location : Words{"continued", "automatic", "legacy", kernel("omp-last") + " if i == 3",
                                      kernel("associate-last")}) {
        job.must("break " + location);
    }
    expectStop(job, kernel("continued"), "a(1) + size(b)", "10");
    expectStop(job, kernel("automatic"), "size(work)", "18");
    expectStop(job, kernel("omp-last"), "tmp", "12");
    expectStop(job, kernel("associate-last"), "k", "13");
    expectStop(job, line("legacy.f", "legacy"), "grid(2,3)", "1.5");
}

TEST_F(Places, AGenericNameMeansAllItsSpecifics) {
    auto& job = start(program("places_O0"), 2);
    for (const char* name : {"SWAP", "norm", "add"}) {
        job.must(std::string("break ") + name);
    }
    for (const char* name : {"swap-integers", "swap-real", "norm-one", "norm-two", "add-one", "add-many"}) {
        EXPECT_EQ(job.go("continue"), "0-1 breakpoint " + kernel(name));
    }
    EXPECT_EQ(job.go("continue"), "0-1 exited 0");
}

TEST_F(Places, GenericNamesAndCapitalsWorkInOptimisedCode) {
    auto& job = start(program("places_O2"), 2);
    job.must("break Norm");
    expectStop(job, kernel("norm-one"), "x", "2");
    EXPECT_EQ(job.go("continue"), "0-1 breakpoint " + kernel("norm-two"));
}

TEST_F(Places, TheLastLineOfAnOpenMpLoopStopsInsideTheLoop) {
    auto& job = start(program("places_O0"), 2);
    job.must("break " + kernel("omp-last") + " if i == 3");
    job.must("break " + kernel("reduction-last") + " if i == 2");
    job.must("break " + kernel("collapse-last") + " if i == 4 .and. j == 2");
    job.must("break " + kernel("only-statement") + " if i == 2");
    job.must("break " + kernel("inner-do") + " if j == 2");
    job.must("break " + kernel("inner-only") + " if i == 2 .and. j == 3");
    expectStop(job, kernel("omp-last"), "tmp", "12");
    expectStop(job, kernel("reduction-last"), "j", "3");
    expectStop(job, kernel("collapse-last"), "i + 10*j", "24");
    expectStop(job, kernel("only-statement"), "i", "2");
    expectStop(job, kernel("inner-do"), "total + 0", "14");
    expectStop(job, kernel("inner-only"), "total + 0", "45");
    EXPECT_EQ(job.go("continue"), "0-1 exited 0");
}

TEST_F(Places, TheLastLineOfAConstructStopsAfterTheOthersHaveRun) {
    auto& job = start(program("places_O0"), 2);
    for (const char* name :
         {"associate", "associate-last", "block-last", "select-not-taken", "select-last", "nested-last"}) {
        EXPECT_EQ(noteOf(job.must("break " + kernel(name))), "");
    }
    job.must("break " + kernel("concurrent-last") + " if a(5) == 5");
    job.must("break " + kernel("loop-exit") + " if k == 4");
    expectStop(job, kernel("associate"), "k", "0");
    expectStop(job, kernel("associate-last"), "k + s(1)", "15");
    expectStop(job, kernel("block-last"), "scratch(5)", "3");
    expectStop(job, kernel("select-last"), "k", "16");
    expectStop(job, kernel("concurrent-last"), "a(4)", "21");
    expectStop(job, kernel("nested-last"), "k", "2");
    expectStop(job, kernel("nested-last"), "k", "3");
    expectStop(job, kernel("loop-exit"), "k", "4");
    EXPECT_EQ(job.go("continue"), "0-1 exited 0");
}

TEST_F(Places, TheOnlyStatementOfADoConcurrentIsHitAtEachIteration) {
    auto& job = start(program("places_O0"), 2);
    for (const auto& location : Words{"concurrent_first", kernel("concurrent-only"), kernel("masked-only")}) {
        job.must("break " + location);
    }
    for (const char* number : {"1", "2", "3"}) {
        job.must(std::string("ignore ") + number + " 100");
    }
    job.must("tbreak selects_first");
    EXPECT_EQ(job.go("continue"), "0-1 breakpoint " + kernel("selects-first"));
    std::vector<std::int64_t> hits;
    for (const auto& breakpoint : job.ask<reply::Breakpoints>("info breakpoints")
                                      .breakpoints.value_or(std::vector<BreakpointInfo>())) {
        hits.push_back(breakpoint.groups.front().value->hits.value_or(0));
    }
    EXPECT_THAT(hits, testing::ElementsAre(1, 9, 3));
}

TEST_F(Places, ABreakpointThatHasToMoveSaysSo) {
    auto& job = start(program("places_O0"), 2);
    const auto number = [](const std::string& place) { return place.substr(place.find(':') + 1); };
    for (const char* name : {"continued-header", "continued-middle", "continued-declaration"}) {
        EXPECT_EQ(noteOf(job.must("break " + kernel(name))),
                  "Line " + number(kernel(name)) +
                      " comes before the procedure's first statement, so the breakpoint is at line " +
                      number(kernel("continued")) + '.');
    }
    EXPECT_THAT(
        noteOf(job.must("break " + kernel("omp-do"))),
        HasSubstr("has no code of its own, so the breakpoint is at line " + number(kernel("omp-body"))));
    EXPECT_THAT(noteOf(job.must("break " + kernel("associate-only"))), HasSubstr("names are not yet set"));
    EXPECT_EQ(noteOf(job.must("break " + line("places.f90", "synchronise"))), "");
    expectStop(job, kernel("continued"), "a(1)", "3");
}

TEST_F(Places, AMovedBreakpointIsForItsRanksAloneAndSurvivesGdbsOwnCommands) {
    auto& job = start(program("places_O0"), 2);
    job.must("on 1 break " + kernel("omp-last"));
    job.must("break continued");
    job.must("disable 2");
    job.run("gdb python [one.delete() for one in gdb.breakpoints()]");
    job.must("set stop single");
    job.must("on 1 continue");
    EXPECT_EQ(job.changes(), "1 breakpoint " + kernel("omp-last"));
    job.must("on 0 tbreak " + kernel("regions"));
    EXPECT_EQ(job.go("on 0 continue"), "0 breakpoint " + kernel("regions"));
    job.must("delete 1");
    EXPECT_EQ(job.go("continue"), "0-1 exited 0");
}

TEST_F(Places, AnotherProgramInTheSameGdbIsLeftAlone) {
    if (sandbox.mpirunCrashesOnMpmd()) {
        GTEST_SKIP() << "This mpirun crashes on every MPMD line.";
    }
    Debugger job(sandbox,
                 {"--grace", "20000", "--batch", "mpirun", "-n", "1", program("late_loader"),
                  program("liblate.so"), program("libplugin.so"), ":", "-n", "1", program("places_O0")});
    job.start();
    job.must("break continued");
    job.must("break late_kernel");
    job.must("set stop single");
    EXPECT_EQ(job.go("on 0 continue"), "0 breakpoint " + line("late.f90", "late"));
    EXPECT_EQ(job.go("on 1 continue"), "1 breakpoint " + kernel("continued"));
}

TEST_F(Places, ALibraryThatIsLoadedLaterGetsTheSameStops) {
    auto& job = start(program("late_loader"), 2, {program("liblate.so"), program("libplugin.so")});
    job.must("break LATE_KERNEL");
    expectStop(job, line("late.f90", "late"), "a", "(0, 0, 0)");
    expectStop(job, line("late.f90", "late"), "a", "(3, 0, 0)");
    EXPECT_EQ(job.go("continue"), "0-1 exited 0");
}

} // namespace
} // namespace rankdbg::test
