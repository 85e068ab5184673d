// Watchpoints, tracepoints, catchpoints, threads, GDB's own commands and the program's output.
#include "data/fixture.hpp"

namespace rankdbg::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Stops = DataJob;

std::string lastNote(const Debugger& job) {
    return job.all<event::Stopped>().back().stop.note.value_or("");
}

TEST_F(Stops, WatchAndTraceInFortran) {
    auto& job = start(program("values_fortran_O0"), 2);
    runTo(at("values.f90", "filled"));
    EXPECT_THAT(summary(job.run("watch big")), HasSubstr("too large"));
    EXPECT_FALSE(job.run("watch steps + 1").ok);
    EXPECT_FALSE(job.run("trace " + at("values.f90", "loop") + " nonsense").ok);
    job.must("watch steps if steps > 13");
    job.must("trace " + at("values.f90", "loop") + " i, rank * (i / 5) if i /= 2");
    EXPECT_THAT(job.go("continue"), testing::StartsWith("0-1 watchpoint values.f90"));
    EXPECT_EQ(lastNote(job), "steps changed from 13 to 14.");
    job.must("ignore 2 1");
    job.must("continue");
    EXPECT_EQ(lastNote(job), "steps changed from 15 to 16.");
    job.must("disable 2");
    job.changes();
    EXPECT_EQ(job.go("continue"), "0-1 exited 0");
    Words logged;
    for (const auto& trace : job.all<event::Trace>()) {
        logged.push_back(summary(trace.groups));
    }
    EXPECT_THAT(logged, ElementsAre("0-1: i = 1, rank * (i / 5) = 0", "0-1: i = 3, rank * (i / 5) = 0",
                                    "0-1: i = 4, rank * (i / 5) = 0",
                                    "0: i = 5, rank * (i / 5) = 0; 1: i = 5, rank * (i / 5) = 1"));
}

TEST_F(Stops, AWatchedLocalThatMpiWritesLivesOn) {
    auto& job = start(product("rankdbg-example"), 2);
    runTo(mark("heat.f90", "reduce"));
    job.must("watch residual");
    EXPECT_EQ(job.go("continue"), "0-1 watchpoint " + mark("heat.f90", "reduce"));
    EXPECT_THAT(lastNote(job), testing::StartsWith("residual changed from 0 to "));
}

TEST_F(Stops, OutputIsFilteredByRank) {
    auto& job = start(program("values_fortran_O0"), 2);
    EXPECT_FALSE(job.run("set output 7").ok);
    job.must("set output 1");
    job.must("continue");
    EXPECT_EQ(job.output("1"), "the same everywhere\n");
    EXPECT_EQ(job.output("0") + job.output(""), "");
}

TEST_F(Stops, CatchpointsAndGdbsOwnCommands) {
    auto& job = start(program("values_cpp_O0"), 2);
    job.must("catch throw if me >= 0");
    job.must("catch syscall getppid");
    EXPECT_FALSE(job.run("catch syscall nonsense").ok);
    EXPECT_EQ(summary(job.must("gdb whatis me")), "0-1: type = int");
    EXPECT_FALSE(job.run("gdb kill").ok);
    EXPECT_THAT(job.must("gdb rbreak ^consume").message.value_or(""), HasSubstr("undone"));
    job.must("gdb with confirm off -- delete");
    EXPECT_EQ(job.go("continue"), "0-1 catch " + at("values.cpp", "throw"));
    EXPECT_EQ(lastNote(job), "It throws int.");

    job.must("gdb tbreak " + at("values.cpp", "count"));
    EXPECT_EQ(job.ask<reply::Breakpoints>("info breakpoints").breakpoints->size(), 3U);
    EXPECT_EQ(job.go("continue"), "0-1 breakpoint " + at("values.cpp", "count"));
    EXPECT_EQ(job.go("on 1 gdb advance " + at("values.cpp", "syscall")),
              "1 step " + at("values.cpp", "syscall"));
    EXPECT_EQ(job.print("counter"), "0: 0; 1: 1");
    EXPECT_EQ(job.go("continue"), "0-1 catch " + at("values.cpp", "syscall"));
    job.must("delete");
    EXPECT_EQ(job.go("continue"), "0-1 exited 0");
}

TEST_F(Stops, OpenMpThreadsAreListedSelectedAndMerged) {
    auto& job = start(program("threads"), 2);
    runTo(mark("threads.c", "add") + " if id == 0"); // past the barrier, so every thread has its share
    const auto count = [&](const char* command) {
        return job.ask<reply::Threads>(command).groups.front().value->threads.size();
    };
    EXPECT_EQ(count("info threads"), 3U);
    EXPECT_GT(count("info threads --all"), 3U);
    EXPECT_FALSE(job.run("thread 99").ok);
    EXPECT_EQ(job.ask<reply::ThreadChoice>("thread 3").groups.front().value->thread, 3);
    EXPECT_EQ(job.ask<reply::ThreadChoice>("thread").groups.front().value->thread, 3);
    EXPECT_EQ(job.ask<reply::Stacks>("where").groups.front().value->threads.value().front().threads, "1");
    job.must("thread 1");
    EXPECT_EQ(job.print("share"), "0-1: 1");
    runTo(mark("threads.c", "done"));
    EXPECT_EQ(job.ask<reply::Stacks>("where").groups.front().value->threads.value().front().threads, "2-3")
        << "idle alike";
}

TEST_F(Stops, PthreadsAndAWatchedLocalThatGoesOutOfScope) {
    auto& job = start(program("workers"), 2);
    runTo(at("workers.c", "alone"));
    EXPECT_EQ(job.ask<reply::Threads>("info threads").groups.front().value->threads.size(), 3U);
    EXPECT_EQ(job.print("mine"), "0-1: 20");
    job.must("thread 2");
    EXPECT_EQ(job.print("mine"), "0-1: 10");
    runTo(at("workers.c", "counting"));
    job.must("watch total");
    job.must("continue");
    EXPECT_EQ(lastNote(job), "total changed from 0 to 5.");
    job.must("continue");
    EXPECT_THAT(lastNote(job), HasSubstr("has returned"));
    job.changes();
    EXPECT_EQ(job.go("continue"), "0-1 exited 0");
}

} // namespace
} // namespace rankdbg::test
