// Jobs of the programs in this folder.
#pragma once

#include "support/debugger.hpp"

#include <filesystem>
#include <gmock/gmock.h>

namespace rankdbg::test {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class HarmJob : public testing::Test {
protected:
    static std::string at(const std::string& name, const std::string& file = "mistakes.c") {
        return mark("../harm/" + file, name);
    }
    static std::string inShapes(const std::string& name) { return at(name, "shapes.cpp"); }
    static std::string mistakesUnderMpich() {
        return std::string(buildFolder) + "/tests/harm/mistakes_mpich";
    }

    Debugger& start(Words command, int ranks, Words options = {}) {
        options.insert(options.end(), {"-n", std::to_string(ranks)});
        options.insert(options.end(), command.begin(), command.end());
        job.emplace(sandbox, options);
        job->start();
        return *job;
    }

    io::Captured batch(Words command, int ranks, Words options = {}) {
        options.insert(options.end(), {"--batch", "--hang-after", "0.05", "-n", std::to_string(ranks)});
        options.insert(options.end(), command.begin(), command.end());
        return sandbox.rankdbg(options);
    }

    // The output of a batch run that ends with this status.
    std::string ending(int status, const Words& command, int ranks, const Words& options = {}) {
        const auto run = batch(command, ranks, options);
        EXPECT_EQ(run.exit.code, status) << run.out << run.err;
        return run.out + run.err;
    }

    Sandbox sandbox;
    std::optional<Debugger> job;
};

} // namespace rankdbg::test
