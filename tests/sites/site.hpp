// A private cluster with a sandbox on its login node.
#pragma once

#include "base/text.hpp"
#include "cluster/cluster.hpp"
#include "support/debugger.hpp"

#include <filesystem>
#include <gmock/gmock.h>

namespace rankdbg::test {

inline std::string at(const std::string& name) {
    return mark("ring.c", name);
}

// Runs tests/programs/stuck.c into its deadlock.
inline void expectDeadlock(Debugger& job) {
    job.start();
    job.must("continue &");
    const auto found =
        job.await<event::Diagnosis>([](const auto& one) { return one.verdict == Verdict::Deadlock; });
    EXPECT_THAT(found.text,
                testing::AllOf(testing::HasSubstr("MPI_Recv"), testing::HasSubstr(mark("stuck.c", "stuck"))));
}

inline bool built(const std::string& name) {
    return std::filesystem::exists(program(name));
}

class Site : public testing::Test {
protected:
    [[nodiscard]] virtual ClusterOptions needs() const { return {}; }

    void SetUp() override {
        if (const auto why = Cluster::whyUnavailable(needs())) {
            GTEST_SKIP() << *why;
        }
        cluster.emplace(needs());
        sandbox.emplace(cluster->loginPrefix());
    }

    [[nodiscard]] io::Captured onLogin(const Words& command) const {
        return io::capture(sandbox->command(command), io::Duration(60000)).value();
    }

    [[nodiscard]] bool queueEmpties() const {
        return eventually([this] { return cluster->queuedJobs().empty(); });
    }

    // Like a firewall on the login node. Slurm's own ports stay open, and unless `everything` so do the
    // connections that the login node makes.
    void blockWayBack(bool everything) const {
        const auto rules =
            std::string("table ip wall { chain in { type filter hook input priority 0; iifname eth0 ") +
            "tcp sport > 32767 tcp dport > 32767 " + (everything ? "" : "tcp flags == syn ") + "drop; }; }";
        const auto blocked = cluster->run({"nft", rules});
        ASSERT_TRUE(blocked.exit.clean()) << blocked.err;
    }

    std::optional<Cluster> cluster;
    std::optional<Sandbox> sandbox;
};

class SshSite : public Site {
protected:
    [[nodiscard]] ClusterOptions needs() const override { return {.sshd = true}; }
};

} // namespace rankdbg::test
