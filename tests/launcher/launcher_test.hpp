// The fixture of the launcher's tests: a private folder, and launcher-probe standing in for the session.
#pragma once

#include "cluster/cluster.hpp"
#include "guard/ledger_entry.hpp"
#include "io/streams.hpp"

#include <gmock/gmock.h>

namespace rankdbg::test {

using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using Words = std::vector<std::string>;

// Waits for a condition that nothing announces. False after a minute.
bool eventually(const std::function<bool()>& condition);
bool lives(int pid);

class Probe {
public:
    explicit Probe(io::Launch launch);
    ~Probe() { kill(); }
    Probe(const Probe&) = delete;
    Probe& operator=(const Probe&) = delete;

    void send(const std::string& command);
    // The next line that matches this regular expression. Throws, with the transcript, if none comes.
    std::string await(const std::string& pattern);
    // The job's id, from the next line with this state.
    std::string awaitJob(const std::string& state);
    void cancel();
    void kill();
    [[nodiscard]] int count(const std::string& pattern) const;

private:
    bool readMore();

    int pid_ = 0;
    io::Fd input_;
    io::Fd output_;
    std::string transcript_;
    std::size_t seen_ = 0;
};

class LauncherTest : public testing::Test {
protected:
    LauncherTest();
    ~LauncherTest() override;

    // The folder, which is the working one too.
    [[nodiscard]] std::string path(const std::string& name) const { return folder_ + '/' + name; }
    void write(const std::string& name, const std::string& text) const;
    [[nodiscard]] std::string read(const std::string& name) const;
    [[nodiscard]] bool awaitFile(const std::string& name) const;
    // A bash script that comes first on the probe's PATH.
    void command(const std::string& name, const std::string& body) const;

    void startCluster(const ClusterOptions& options = {});
    // Runs on the cluster's login node, if there is one.
    [[nodiscard]] Probe start(const Words& fields, const Words& supervisor = {"sleep", "600"}) const;
    [[nodiscard]] std::string ask(const Words& arguments) const;
    [[nodiscard]] std::string shell(const std::string& script) const;

    // The ledger entry of the job with the tag "ours", which start() gives unless told otherwise.
    [[nodiscard]] launcher::LedgerEntry entry() const;
    [[nodiscard]] bool ledgerEmpties() const;
    void killGuard() const;
    // As when a login node dies.
    void killSessionAndGuard(Probe& probe) const;

    // A supervisor that writes its folder, $ODD and its arguments to "arrived", and what that should be.
    [[nodiscard]] Words recorder();
    [[nodiscard]] std::string recorded() const;

    [[nodiscard]] const Cluster& cluster() const { return *cluster_; }
    void setVariable(const std::string& name, const std::string& value) { environment_[name] = value; }

private:
    [[nodiscard]] io::Launch launch(const Words& argv) const;

    std::string folder_;
    std::string formerFolder_;
    std::map<std::string, std::optional<std::string>> environment_;
    std::optional<Cluster> cluster_;
};

} // namespace rankdbg::test
