// A private Slurm cluster for one test or one suite: "login", "node1" and "node2", with 16 CPUs a node
// and the partition "debug" (at most 60 minutes). The hosts share this machine's files, but not its network.
//
//     if (const auto why = Cluster::whyUnavailable()) { GTEST_SKIP() << *why; }
//     Cluster cluster;
//     cluster.run({"sinfo"});
//
// What cannot be set up throws std::runtime_error, which fails the test.
#pragma once

#include "io/process.hpp"

#include <optional>
#include <ostream>
#include <string>
#include <vector>

namespace rankdbg::test {

struct ClusterOptions {
    int nodes = 2;
    bool gridEngine = false; // on the same hosts, with the queue all.q and the parallel environment mpi
    bool sshd = false;       // root logs in from any host to any other with plain `ssh HOST`
};

struct ClusterProcess {
    std::string host;
    int pid = 0; // as this machine numbers it, so that a test can signal it
    std::string command;
};

inline std::ostream& operator<<(std::ostream& out, const ClusterProcess& process) {
    return out << process.host << ' ' << process.pid << ' ' << process.command;
}

class Cluster {
public:
    using Words = std::vector<std::string>;

    // Why such a cluster cannot start here, for a test to skip with. CI must not pass by skipping, so
    // with CI=true there is never a reason, and the constructor throws it instead.
    static std::optional<std::string> whyUnavailable(const ClusterOptions& options = {});

    explicit Cluster(const ClusterOptions& options = {});
    // Ends every process on its hosts. That also happens if the test is killed.
    ~Cluster();
    Cluster(const Cluster&) = delete;
    Cluster& operator=(const Cluster&) = delete;

    // An empty folder for the test's files, removed with the cluster.
    [[nodiscard]] std::string workDirectory() const { return directory_ + "/work"; }
    [[nodiscard]] const std::string& directory() const { return directory_; }

    // Put before a command, runs it on the login node with the same pid, folder and environment.
    [[nodiscard]] Words loginPrefix() const;
    [[nodiscard]] Words onLogin(const Words& command) const;
    [[nodiscard]] io::Captured run(const Words& command) const;
    [[nodiscard]] io::Captured runOn(const std::string& host, const Words& command) const;

    // The ids of Slurm's jobs that are pending, running or completing.
    [[nodiscard]] Words queuedJobs() const;
    // Every live process on every host, daemons included.
    [[nodiscard]] std::vector<ClusterProcess> processes() const;
    // Those whose command line holds the text.
    [[nodiscard]] std::vector<ClusterProcess> processesWith(const std::string& text) const;

    void cutLink(const std::string& node) const;
    void restoreLink(const std::string& node) const;
    void stopController() const;
    void startController() const;

private:
    void control(const std::string& action, const Words& arguments = {}) const;
    [[nodiscard]] Words script(const std::string& action, const Words& arguments = {}) const;

    std::string directory_;
};

} // namespace rankdbg::test
