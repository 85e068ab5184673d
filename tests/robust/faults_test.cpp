// A GDB, an agent or a rank is killed or frozen while a command is on its way.
#include "api/json.hpp"
#include "support/debugger.hpp"

#include <csignal>
#include <gmock/gmock.h>

namespace rankdbg::test {
namespace {

using testing::HasSubstr;

class Fault : public testing::Test {
protected:
    void SetUp() override { job.start(); }

    // Frozen first, so that the command is certain to be under way when the signal comes.
    event::CommandResult during(const std::string& command, int pid, int signal) {
        ::kill(pid, SIGSTOP);
        job.send(encodeRequest(1000, command));
        ::kill(pid, signal);
        return job.await<event::CommandResult>([](const auto& result) { return result.id == 1000; });
    }

    void expectOneRankLostWithItsGdb(int signal, const std::string& reason) {
        const auto result = during("print 6 * 7", sandbox.pidsOf("gdb").at(0), signal);
        const auto lost = job.await<event::Lost>();
        EXPECT_EQ(lost.ranks.size(), 1);
        EXPECT_THAT(lost.reason, HasSubstr(reason));
        const auto other = (RankSet::firstN(2) - lost.ranks).toString();
        EXPECT_THAT(summary(result), HasSubstr(other + ": 42"));
        job.changes();
        EXPECT_THAT(job.go("on " + other + " next"), testing::StartsWith(other + " step"));
        EXPECT_EQ(job.quit(), 4);
    }

    Sandbox sandbox;
    Debugger job{sandbox,
                 {"--lost-after", "3", "--ranks-per-gdb", "1", "-n", "2", program("ring"), "forever"}};
};

TEST_F(Fault, AKilledGdb) {
    expectOneRankLostWithItsGdb(SIGKILL, "SIGKILL");
}

TEST_F(Fault, AFrozenGdb) {
    expectOneRankLostWithItsGdb(SIGSTOP, "suspended");
}

TEST_F(Fault, AKilledAgent) {
    EXPECT_FALSE(during("where", sandbox.pidsOf("rankdbg-agent").at(0), SIGKILL).ok);
    EXPECT_EQ(job.await<event::Lost>().ranks.toString(), "0-1");
    EXPECT_EQ(job.quit(), 4);
}

TEST_F(Fault, AFrozenAgent) {
    EXPECT_THAT(summary(during("where", sandbox.pidsOf("rankdbg-agent").at(0), SIGSTOP)),
                HasSubstr("nothing heard"));
    EXPECT_EQ(job.status(), "0-1: lost");
    EXPECT_EQ(job.quit(), 4);
}

TEST_F(Fault, AKilledRank) {
    during("continue", sandbox.pidsOf("ring").at(0), SIGKILL);
    EXPECT_THAT(job.changes(), HasSubstr("SIGKILL"));
    EXPECT_EQ(job.quit(), 4);
}

TEST_F(Fault, AFrozenRankStaysInTheDebuggersHands) {
    EXPECT_TRUE(during("next", sandbox.pidsOf("ring").at(0), SIGSTOP).ok);
    job.must("wait");
    EXPECT_EQ(job.print("6 * 7"), "0-1: 42");
    EXPECT_EQ(job.quit(), 0);
}

} // namespace
} // namespace rankdbg::test
