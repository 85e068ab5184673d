// Random conditions must give the same stops, hits and logged values with and without patches.
// docs/testing.md has the setting for a longer run.
#include "patches/random_loops.hpp"
#include "support/debugger.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <gmock/gmock.h>

namespace rankdbg::test {
namespace {

struct Course {
    Words events;
    Words slow;
};

Course follow(const Sandbox& sandbox, const Words& commands, bool patches) {
    Words arguments = {"--batch", "-n", "1", "./loop"};
    if (!patches) {
        arguments.insert(arguments.begin(), "--no-patches");
    }
    Debugger job(sandbox, arguments);
    job.start();
    for (const auto& command : commands) {
        job.must(command);
    }
    Course course;
    const auto list = [&] {
        return job.ask<reply::Breakpoints>("info breakpoints")
            .breakpoints.value_or(std::vector<BreakpointInfo>());
    };
    for (const auto& breakpoint : list()) {
        if (const auto why = breakpoint.groups.front().value->whySlow) {
            course.slow.push_back(breakpoint.condition.value_or("") + ": " + *why);
        }
    }
    for (std::string stop; (stop = job.go("continue")) != "0 exited 0";) {
        const auto note = job.all<event::Stopped>().back().stop.note;
        course.events.push_back(fmt::format("{} at k = {}: {}", stop, job.print("k"), note.value_or("")));
    }
    for (const auto& trace : job.all<event::Trace>()) {
        course.events.push_back(
            fmt::format("{} hit {}: {}", trace.number.value, trace.hit, summary(trace.groups)));
    }
    for (const auto& breakpoint : list()) {
        course.events.push_back(fmt::format("{} had {} hits", breakpoint.number.value,
                                            breakpoint.groups.front().value->hits.value_or(-1)));
    }
    std::ranges::sort(course.events);
    return course;
}

// Most are tracepoints, since each stop takes the patches out for a pass.
Words commandsFor(RandomLoop& loop, const std::string& file) {
    Words commands;
    for (int place = 0; place < RandomLoop::places; ++place) {
        const auto line = fmt::format("{}:{}", file, loop.firstLine() + place);
        if (place % 10 == 0) {
            commands.push_back(fmt::format("break {} if {}", line, loop.condition()));
            commands.push_back(fmt::format("ignore {} 30", place + 1));
        } else {
            const auto whole = loop.whole(2);
            const auto real = loop.real(2);
            commands.push_back(fmt::format("trace {} k, {}, {} if {}", line, whole, real, loop.condition()));
        }
    }
    return commands;
}

void compareBothPaths(bool fortran, const std::string& level) {
    const Sandbox sandbox;
    const std::string file = fortran ? "loop.f90" : "loop.cpp";
    sandbox.write(file, RandomLoop(fortran, 0).source());
    const auto built =
        io::capture(sandbox.command({fortran ? RANKDBG_TEST_FORTRAN : RANKDBG_TEST_C, "-g", level,
                                     "-fno-inline", "-fno-ipa-sra", "-fno-ipa-cp", "-DOMPI_SKIP_MPICXX",
                                     "-DMPICH_SKIP_MPICXX", file, "-o", "loop", "-lstdc++", "-lm"}),
                    std::chrono::minutes(1))
            .value();
    ASSERT_TRUE(built.exit.clean()) << built.err;
    const char* seeds = std::getenv("RANKDBG_TEST_SEEDS");
    const int count = parseInt(seeds != nullptr ? seeds : "").value_or(1);
    Words notFast;
    for (int seed = 1; seed <= count; ++seed) {
        RandomLoop loop(fortran, static_cast<unsigned>(seed));
        const auto commands = commandsFor(loop, file);
        const auto fast = follow(sandbox, commands, true);
        const auto slow = follow(sandbox, commands, false);
        Words different;
        std::ranges::set_symmetric_difference(fast.events, slow.events, std::back_inserter(different));
        EXPECT_THAT(different, testing::IsEmpty()) << "Seed " << seed << ":\n" << join(commands, "\n");
        EXPECT_GT(fast.events.size(), 200U);
        notFast.insert(notFast.end(), fast.slow.begin(), fast.slow.end());
    }
    EXPECT_LE(notFast.size(), level == "-O0" ? 0 : count * RandomLoop::places * 2 / 3) << join(notFast, "\n");
}

TEST(BothPaths, Fortran) {
    compareBothPaths(true, "-O0");
}

TEST(BothPaths, OptimisedFortran) {
    compareBothPaths(true, "-O2");
}

TEST(BothPaths, Cpp) {
    compareBothPaths(false, "-O0");
}

TEST(BothPaths, OptimisedCpp) {
    compareBothPaths(false, "-O2");
}

} // namespace
} // namespace rankdbg::test
