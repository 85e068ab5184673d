// Core files that the kernel wrote, of ranks that crashed, and that GDB took from live ones.
#include "data/fixture.hpp"
#include "io/core_file.hpp"
#include "io/files.hpp"

#include <filesystem>
#include <fmt/core.h>
#include <sys/resource.h>

namespace rankdbg::test {
namespace {

using testing::HasSubstr;

class Cores : public DataJob {
protected:
    // Each rank dumps into a folder of its own. Its shell outlives it, so that the launcher ends no other.
    bool crash(const Words& ways) {
        const auto pattern = io::readFile("/proc/sys/kernel/core_pattern").value_or("|");
        rlimit limit{};
        ::getrlimit(RLIMIT_CORE, &limit);
        if (pattern.starts_with('|') || pattern.starts_with('/') || limit.rlim_max != RLIM_INFINITY) {
            return false;
        }
        const auto script = sandbox.write("rank.sh", fmt::format(R"sh(#!/bin/sh
rank=$OMPI_COMM_WORLD_RANK
mkdir $rank && cd $rank && ulimit -c unlimited && "$@"
mv ./* "../it's $rank.core"
until [ "$(ls .. | grep -c core)" = {} ]; do sleep 0.1; done
)sh",
                                                                 ways.size()));
        Words line = {"mpirun", "--oversubscribe",   "-n", std::to_string(ways.size()),
                      script,   program("crash_cpp")};
        line.insert(line.end(), ways.begin(), ways.end());
        EXPECT_TRUE(io::capture(sandbox.command(line), std::chrono::minutes(1)));
        return true;
    }

    static std::string core(int rank) { return fmt::format("it's {}.core", rank); }
};

TEST_F(Cores, CrashedRanksAreMergedUnderTheirOwnNumbers) {
    if (!crash({"segv", "assert", "segv", "thread"})) {
        GTEST_SKIP() << "cores are forbidden here, or go elsewhere";
    }
    Debugger job(sandbox, {"cores", program("crash_cpp"), core(3), core(2), core(1), core(0)});
    job.start();
    Words failures;
    for (const auto& [ranks, failure] : job.ask<reply::Failures>("failures").groups) {
        failures.push_back(fmt::format("{}: {} {}:{}", ranks.toString(),
                                       failure.cause.value_or(failure.signal.value_or("")),
                                       failure.place.file.value_or(""), failure.place.line.value_or(0)));
    }
    EXPECT_EQ(failures,
              (Words{"0,2: SIGSEGV " + at("crash.cpp", "segv"), "1: assert " + at("crash.cpp", "assert"),
                     "3: SIGSEGV " + at("crash.cpp", "thread")}));
    job.must("focus 0-2");
    EXPECT_EQ(job.where(), "0-2: fail < main");
    EXPECT_EQ(job.print("how"), R"(0,2: "segv"; 1: "assert")");
    job.must("up");
    EXPECT_EQ(job.print("me - $rank + $size"), "0-2: 4");
    EXPECT_EQ(summary(variablesOf(job.must("env OMPI_COMM_WORLD_RANK")).front().groups), "0: 0; 1: 1; 2: 2");
    for (const char* refused : {"continue", "next", "break main", "set var me = 1", "restart"}) {
        EXPECT_THAT(job.run(refused).error.value_or(""), HasSubstr("not run or changed")) << refused;
    }
    EXPECT_EQ(job.quit(), 4);

    const auto some = sandbox.rankdbg({"--batch", "cores", program("crash_cpp"), core(2), "rank.sh"});
    EXPECT_THAT(some.out + some.err, HasSubstr("There is no core of ranks 0-1,3."));
    EXPECT_THAT(some.out + some.err, HasSubstr("rank.sh is not the core file"));
    EXPECT_THAT(some.out, HasSubstr(at("crash.cpp", "segv")));
    EXPECT_EQ(some.exit.code, 4);
}

TEST_F(Cores, WhatWouldShowWrongValuesIsRefused) {
    if (!crash({"segv"})) {
        GTEST_SKIP() << "this kernel hands its cores to another program";
    }
    const auto said = [&](Words arguments, int status) {
        arguments.insert(arguments.begin(), {"--batch", "cores"});
        const auto run = sandbox.rankdbg(arguments);
        EXPECT_EQ(run.exit.code, status) << run.out << run.err;
        return run.out + run.err;
    };
    const auto rebuilt = sandbox.folder() + "/crash_cpp";
    std::filesystem::copy_file(program("crash_ubsan"), rebuilt);
    EXPECT_THAT(said({rebuilt, core(0)}, 3), HasSubstr("another build"));
    EXPECT_THAT(said({program("crash_cpp"), core(0), core(0)}, 3), HasSubstr("both of rank 0"));
    EXPECT_THAT(said({core(0), program("crash_cpp")}, 3), HasSubstr("not a compiled program"));
    EXPECT_THAT(said({program("crash_cpp"), "absent"}, 3), HasSubstr("No such file"));
    EXPECT_THAT(said({program("crash_cpp")}, 2), HasSubstr("PROGRAM CORE..."));

    const auto path = sandbox.folder() + '/' + core(0);
    EXPECT_FALSE(io::readCore(path).value().truncated);
    for (auto size = std::filesystem::file_size(path) / 2; size > 0; size /= 2) {
        std::filesystem::resize_file(path, size);
        const auto cut = io::readCore(path);
        EXPECT_TRUE(!cut || cut->truncated) << size;
    }
}

TEST_F(Cores, FortranArraysAreReadFromCoresOfLiveRanks) {
    auto& live = start(program("values_fortran_O0"), 2);
    runTo(at("values.f90", "filled"));
    live.must("on 0 gdb generate-core-file core.0");
    live.must("on 1 gdb generate-core-file core.1");
    const auto stats = live.ask<reply::Summaries>("stats field").statistics;
    live.quit();

    Debugger job(sandbox, {"cores", program("values_fortran_O0"), "core.0", "core.1"});
    job.start();
    EXPECT_EQ(job.print("rank + field(0,0)"), "0: 0; 1: 101");
    EXPECT_EQ(job.print("cells(3)%tag"), "0-1: 'third'");
    EXPECT_EQ(job.ask<reply::Summaries>("stats field").statistics, stats);
    EXPECT_EQ(job.quit(), 0);
}

} // namespace
} // namespace rankdbg::test
