// The real session against simulated nodes, and the merging of values that differ on every rank.
#include "support/debugger.hpp"
#include "support/sanitized.hpp"
#include "wire/findings.hpp"

#include <gmock/gmock.h>
#include <random>

namespace rankdbg::test {
namespace {

using testing::HasSubstr;

const std::string nodes = std::string(buildFolder) + "/bench/simulated-nodes";

TEST(Scale, ManyValuesAreSummarisedInTextAndWholeInJson) {
    const Sandbox sandbox;
    const auto run = sandbox.rankdbg({"--batch", "-ex", "next", "-ex", "print nx", "-ex", "print residual",
                                      "-ex", "print $rank", nodes, "64", "128"});
    EXPECT_EQ(run.exit.code, 0) << run.err;
    EXPECT_THAT(run.out, HasSubstr("solver.f90:101"));
    EXPECT_THAT(run.out, HasSubstr("0-8191  128\n"));
    EXPECT_THAT(run.out, testing::ContainsRegex("\n777 +-nan"));
    EXPECT_THAT(run.out, HasSubstr("19-776,778-8191  <8172 other values, from 19.5 to 8191.5>\n"));
    EXPECT_THAT(run.out, HasSubstr("20-8191  <8172 other values, from 20 to 8191>\n"));
    EXPECT_LT(run.out.size(), 4000U);

    Debugger job(sandbox, {nodes, "16", "128", "cyclic"});
    const auto groups = job.ask<reply::Values>("print me").groups;
    ASSERT_EQ(groups.size(), 2048U);
    EXPECT_EQ(summary(Answers<ValueText>{groups.front(), groups.back()}), "0: 0; 2047: 2047");
    EXPECT_EQ(job.quit(), 0);
}

TEST(Scale, TheLimitOnOpenFilesIsRaisedOrNamed) {
    const Sandbox sandbox;
    const auto under = [&](const std::string& limit) {
        const auto line = sandbox.command({"sh", "-c", "ulimit " + limit + " 100 && exec \"$@\"", "sh",
                                           product("rankdbg"), "--batch", "-ex", "print nx", "sh", "-c",
                                           "echo files $(ulimit -Sn); exec \"$@\"", "sh", nodes, "120", "1"});
        const auto run = io::capture(line, std::chrono::minutes(1)).value();
        return run.out + run.err;
    };
    const auto raised = under("-Sn");
    EXPECT_THAT(raised, HasSubstr("0-119  128\n"));
    EXPECT_THAT(raised, HasSubstr("files 100\n")) << "the job keeps the user's own";
    if (!sanitized) { // UBSan needs a pipe to check an object's type, and reports a bad one if it gets none
        EXPECT_THAT(under("-n"), HasSubstr("may have only 100"));
    }
}

TEST(Scale, ValuesMergeAsAnswersDo) {
    std::mt19937 random(1); // NOLINT(cert-msc32-c,cert-msc51-cpp): the same cases each time
    for (int round = 0; round < 200; ++round) {
        Merger<Result<ValueText>> expected;
        std::array<wire::FindingsMerger<ValueText>, 3> agents;
        for (int rank = 0; rank < 40; ++rank) {
            ValueText value{.value = std::string(random() % 3, random() % 2 == 0 ? 'a' : '\0')};
            value.cut = random() % 8 == 0 ? std::optional(true) : std::nullopt;
            value.expandable = random() % 4 == 0 ? std::optional(true) : std::nullopt;
            const auto answer = random() % 8 == 0 ? fail("no") : Result<ValueText>(value);
            expected.add(RankSet(Rank{rank}), answer);
            const Answers<ValueText> own = {{RankSet(Rank{rank}), answer}};
            agents.at(random() % agents.size()).add({.groups = own, .variables = {{"x", own}}});
        }
        wire::FindingsMerger<ValueText> session;
        for (auto& agent : agents) {
            session.add(wire::unpack<ValueText>(agent.takePacked()).value());
        }
        const auto merged = session.take();
        const auto groups = expected.take();
        ASSERT_TRUE(merged.groups == groups && merged.variables.at(0).groups == groups) << round;
    }
}

} // namespace
} // namespace rankdbg::test
