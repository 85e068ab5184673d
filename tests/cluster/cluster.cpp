#include "cluster/cluster.hpp"

#include "base/text.hpp"
#include "io/files.hpp"

#include <filesystem>
#include <iostream>
#include <stdexcept>
#include <unistd.h>

namespace rankdbg::test {
namespace {

constexpr std::chrono::seconds commandLimit{120};

io::Captured runToEnd(const Cluster::Words& command) {
    auto captured = io::capture({.argv = command}, commandLimit);
    if (!captured) {
        throw std::runtime_error(shellJoin(command) + ": " + captured.error().message);
    }
    return std::move(*captured);
}

Cluster::Words linesOf(const Cluster::Words& command) {
    const auto captured = runToEnd(command);
    if (captured.exit.code != 0) {
        throw std::runtime_error(shellJoin(command) + " failed: " + captured.err);
    }
    const auto lines = split(trim(captured.out), '\n');
    return {lines.begin(), lines.end()};
}

std::optional<std::string> whatIsMissing(const ClusterOptions& options) {
    if (::geteuid() != 0) {
        return "The test cluster needs root, to make network namespaces.";
    }
    std::vector<std::pair<std::string, std::string>> packages{{"slurmctld", "slurmctld"},
                                                              {"slurmd", "slurmd"},
                                                              {"sbatch", "slurm-client"},
                                                              {"munged", "munge"},
                                                              {"ip", "iproute2"}};
    if (options.gridEngine) {
        packages.insert(packages.end(), {{"sge_qmaster", "gridengine-master"},
                                         {"sge_execd", "gridengine-exec"},
                                         {"qconf", "gridengine-client"}});
    }
    if (options.sshd) {
        packages.insert(packages.end(), {{"sshd", "openssh-server"}, {"ssh", "openssh-client"}});
    }
    for (const auto& [program, package] : packages) {
        if (!io::findProgram(program) && !io::findProgram("/usr/sbin/" + program)) {
            return "The test cluster needs the package " + package + ".";
        }
    }
    const auto probe = runToEnd({"unshare", "--net", "--mount", "--pid", "--fork", "true"});
    if (probe.exit.code != 0) {
        return "The test cluster needs namespaces, which a container has only if privileged: " + probe.err;
    }
    return std::nullopt;
}

} // namespace

std::optional<std::string> Cluster::whyUnavailable(const ClusterOptions& options) {
    return io::environmentVariable("CI") == "true" ? std::nullopt : whatIsMissing(options);
}

// Not under TMPDIR: the folder's name is the start of socket paths, which must be short.
Cluster::Cluster(const ClusterOptions& options) : directory_("/tmp/rankdbg-cluster-XXXXXX") {
    if (const auto missing = whatIsMissing(options)) {
        throw std::runtime_error(*missing);
    }
    if (::mkdtemp(directory_.data()) == nullptr) {
        throw std::runtime_error("Cannot make a folder for the test cluster in /tmp.");
    }
    control("up", {std::to_string(options.nodes)});
    control("down-after", {std::to_string(::getpid())});
    std::filesystem::create_directory(workDirectory());
    if (options.sshd) {
        control("sshd");
    }
    if (options.gridEngine) {
        control("gridengine");
    }
}

Cluster::~Cluster() {
    try {
        control("down");
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
    }
}

Cluster::Words Cluster::script(const std::string& action, const Words& arguments) const {
    Words words{RANKDBG_CLUSTER_SCRIPT, action, directory_};
    words.insert(words.end(), arguments.begin(), arguments.end());
    return words;
}

void Cluster::control(const std::string& action, const Words& arguments) const {
    linesOf(script(action, arguments));
}

Cluster::Words Cluster::loginPrefix() const {
    return script("exec");
}

Cluster::Words Cluster::onLogin(const Words& command) const {
    return script("exec", command);
}

io::Captured Cluster::run(const Words& command) const {
    return runToEnd(onLogin(command));
}

io::Captured Cluster::runOn(const std::string& host, const Words& command) const {
    Words arguments{host};
    arguments.insert(arguments.end(), command.begin(), command.end());
    return runToEnd(script("exec-on", arguments));
}

Cluster::Words Cluster::queuedJobs() const {
    return linesOf(onLogin({"squeue", "--noheader", "--format=%i"}));
}

std::vector<ClusterProcess> Cluster::processes() const {
    std::vector<ClusterProcess> found;
    for (const auto& line : linesOf(script("processes"))) {
        const auto [host, rest] = splitWord(line);
        const auto [pid, command] = splitWord(rest);
        found.push_back({std::string(host), parseInt(pid).value_or(0), std::string(command)});
    }
    return found;
}

std::vector<ClusterProcess> Cluster::processesWith(const std::string& text) const {
    auto found = processes();
    std::erase_if(found,
                  [&](const auto& process) { return process.command.find(text) == std::string::npos; });
    return found;
}

void Cluster::cutLink(const std::string& node) const {
    control("cut", {node});
}

void Cluster::restoreLink(const std::string& node) const {
    control("restore", {node});
}

void Cluster::stopController() const {
    control("stop-controller");
}

void Cluster::startController() const {
    control("start-controller");
}

} // namespace rankdbg::test
