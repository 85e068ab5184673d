// Batch runs of drift.c against the folder `good`.
#pragma once

#include "support/debugger.hpp"

#include <gmock/gmock.h>

namespace rankdbg::test {

class DriftRuns : public testing::Test {
protected:
    static std::string built(const std::string& name) {
        return std::string(buildFolder) + "/tests/runs/" + name;
    }
    static std::string at(const std::string& name) { return mark("../runs/drift.c", name); }

    // All that it printed.
    std::string batch(int status, Words options, const Words& words, int ranks = 2,
                      const std::string& name = "drift") {
        options.insert(options.end(), {"--batch", "-n", std::to_string(ranks), built(name)});
        options.insert(options.end(), words.begin(), words.end());
        const auto run = sandbox.rankdbg(options);
        EXPECT_EQ(run.exit.code, status) << run.out << run.err;
        return run.out + run.err;
    }
    std::string save(const Words& words = {}, int ranks = 2) {
        return batch(0, {"--save-run", "good"}, words, ranks);
    }
    std::string against(int status, const Words& words, int ranks = 2) {
        return batch(status, {"--against", "good"}, words, ranks);
    }

    Sandbox sandbox;
};

} // namespace rankdbg::test
