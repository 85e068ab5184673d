#include "session/launch/attach_route.hpp"

#include "base/text.hpp"
#include "io/descendants.hpp"
#include "io/files.hpp"
#include "io/process_facts.hpp"
#include "scheduler/schedulers.hpp"
#include "session/launch/core_list.hpp"

#include <fmt/core.h>

namespace rankdbg::session {
namespace {

using Words = std::vector<std::string>;

Result<AttachRoute> throughScheduler(const std::string& scheduler, const std::string& id,
                                     const Words& agent) {
    return launcher::reachJob(scheduler, id, agent).map([](launcher::RunningJob job) {
        return AttachRoute{.search = {.jobMarks = job.marks},
                           .hosts = std::move(job.hosts),
                           .commands = std::move(job.commands),
                           .job = event::Job{job.scheduler, job.id, JobState::Running}};
    });
}

// Where the host stands among ssh's arguments.
std::size_t hostPosition(const Words& ssh) {
    constexpr std::string_view takeValues = "BbcDEeFIiJLlmOoPpQRSWw";
    std::size_t at = 1;
    while (at < ssh.size() && ssh[at].starts_with('-')) {
        at += ssh[at].size() == 2 && takeValues.find(ssh[at][1]) != std::string_view::npos ? 2 : 1;
    }
    return at;
}

// The argument by which a launcher's daemon on another host names its launch: Open MPI 4's, 5's or MPICH's.
std::optional<std::string> daemonMark(const std::string& remoteCommand) {
    for (const std::string_view key : {" ess_base_jobid ", " ess_base_nspace ", " --control-port "}) {
        if (const auto at = remoteCommand.find(key); at != std::string::npos) {
            std::string mark(splitWord(std::string_view(remoteCommand).substr(at + key.size())).first);
            std::erase(mark, '"');
            return mark;
        }
    }
    return std::nullopt;
}

// Other hosts are reached as the launcher reached them.
AttachRoute throughLauncher(int pid, const Words& agent) {
    AttachRoute route{.search = {.launcherPid = pid, .launcherHost = io::hostName()},
                      .hosts = {io::hostName()},
                      .commands = {agent}};
    for (const int child : io::liveDescendants(pid)) {
        auto ssh = io::commandLineOf(child);
        const auto host = hostPosition(ssh);
        if (host >= ssh.size() || baseName(ssh.front()) != "ssh") {
            continue;
        }
        if (const auto mark = daemonMark(join(ssh, " "))) {
            route.search.daemonMark = mark;
            route.hosts.push_back(ssh[host]);
            ssh.resize(host + 1);
            ssh.push_back("exec " + shellJoin(agent));
            route.commands.push_back(std::move(ssh));
        }
    }
    return route;
}

} // namespace

Result<AttachRoute> findRoute(const Options& options, const Words& agent, const Emit& emit) {
    if (!options.cores.empty()) {
        return listCores(options.command.front(), options.cores, emit)
            .map([&](std::vector<wire::Core> cores) {
                return AttachRoute{
                    .search = {.cores = std::move(cores)}, .hosts = {io::hostName()}, .commands = {agent}};
            });
    }
    if (options.attachJob) {
        return throughScheduler(options.scheduler.value_or("auto"), *options.attachJob, agent);
    }
    const int pid = options.attachPid.value_or(0);
    if (!io::processStartTime(pid) || !io::isOurs(pid)) {
        return fail(
            fmt::format("You have no process {} on {}. Give the pid of the job's mpirun or mpiexec, on the "
                        "host where that runs.",
                        pid, io::hostName()));
    }
    auto route = throughLauncher(pid, agent);
    // Under Slurm a launcher's ranks are not its descendants: srun has slurmd start them.
    const auto isSrun = [](int process) {
        const auto words = io::commandLineOf(process);
        return !words.empty() && baseName(words.front()) == "srun";
    };
    if (!isSrun(pid) && std::ranges::none_of(io::liveDescendants(pid), isSrun)) {
        return route;
    }
    const auto job = io::environmentOf(pid)["SLURM_JOB_ID"];
    if (job.empty()) {
        return fail("Slurm started this launcher's ranks. Use `rankdbg attach JOBID`; squeue shows the id.");
    }
    return throughScheduler("slurm", job, agent);
}

} // namespace rankdbg::session
