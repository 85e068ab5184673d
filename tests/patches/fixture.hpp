// Jobs whose loops are so long that a test ends only if its conditions run inside the ranks.
#pragma once

#include "data/fixture.hpp"

namespace rankdbg::test {

class HotJob : public DataJob {
protected:
    static std::string inSweep(const std::string& name) { return mark("../patches/sweep.f90", name); }
    static std::string inHot(const std::string& name) { return mark("../patches/hot.cpp", name); }

    // As `info breakpoints` has the breakpoint of that number, on the lowest rank.
    static BreakpointPlace listed(Debugger& job, int number) {
        const auto all = job.ask<reply::Breakpoints>("info breakpoints").breakpoints;
        for (const auto& breakpoint : all.value_or(std::vector<BreakpointInfo>())) {
            if (breakpoint.number.value == number) {
                return breakpoint.groups.front().value.value();
            }
        }
        return {};
    }

    static std::string lastNote(const Debugger& job) {
        return job.all<event::Stopped>().back().stop.note.value_or("");
    }

    // What hot.cpp computes with no debugger.
    std::string resultAlone(const std::string& path, const std::string& habit) {
        EXPECT_TRUE(io::capture(sandbox.command({"mpirun", "-n", "1", path, habit}), std::chrono::minutes(1))
                        .value()
                        .exit.clean());
        auto result = sandbox.read("result");
        sandbox.write("result", "");
        return result;
    }
};

} // namespace rankdbg::test
