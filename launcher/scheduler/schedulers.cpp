#include "scheduler/schedulers.hpp"

#include "base/text.hpp"
#include "io/files.hpp"
#include "scheduler/scheduler.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace rankdbg::launcher {
namespace {

Result<Scheduler> detectScheduler() {
    auto names = schedulerNames();
    const auto allNames = join(names, ", ");
    if (const auto allocation = currentAllocation()) {
        names.insert(names.begin(), allocation->scheduler);
    }
    for (const auto& name : names) {
        auto scheduler = Scheduler::named(name);
        if (!scheduler || scheduler->checkInstalled()) {
            return scheduler;
        }
    }
    return fail(
        fmt::format("Found no scheduler's commands on PATH (looked for {}). Run rankdbg on the cluster's "
                    "login node, or leave out --submit to run on this machine.",
                    allNames));
}

Result<Scheduler> installedScheduler(const std::string& name) {
    auto scheduler = name == "auto" ? detectScheduler() : Scheduler::named(name);
    if (const auto installed = scheduler ? scheduler->checkInstalled() : Result<>{}; !installed) {
        return fail(installed.error());
    }
    return scheduler;
}

Result<JobStatus> statusOfOwnRunningJob(const Scheduler& scheduler, const std::string& id) {
    const auto& title = scheduler.description().title;
    // An id with other characters could reach the scheduler's command as an option or a list of jobs.
    if (!Pattern{"^[[:alnum:]][][[:alnum:]_.+@-]*$"}.matches(id) || id.find('\n') != std::string::npos) {
        return fail(
            fmt::format("\"{}\" is not a job id. Give the id that {} shows for your job.", id, title));
    }
    auto status = scheduler.status(id);
    if (!status) {
        return fail(fmt::format("Cannot ask {} about job {}: {}", title, id, status.error().message));
    }
    if (status->owner && *status->owner != userName()) {
        return fail(
            fmt::format("Job {} belongs to {}. You can attach only to your own jobs.", id, *status->owner));
    }
    if (status->state.empty()) {
        return fail(fmt::format("{} knows no job {}. Check the id; the job may have ended.", title, id));
    }
    if (status->phase == Phase::Pending) {
        return fail(fmt::format("Job {} has not started yet ({}). Attach once it runs.", id,
                                status->reason.value_or(status->state)));
    }
    if (status->phase != Phase::Running) {
        return fail(
            fmt::format("Job {} has ended ({}), so there is nothing to attach to.", id, status->state));
    }
    return status;
}

} // namespace

Result<std::string> resolveScheduler(const std::string& name) {
    if (name == "local") {
        return name;
    }
    const auto scheduler = installedScheduler(name);
    if (!scheduler) {
        return fail(scheduler.error());
    }
    return scheduler->description().name;
}

Result<int> parseTimeLimit(std::string_view text) {
    text = trim(text);
    const auto colons = std::ranges::count(text, ':');
    if (colons == 1 && text.find('-') == std::string_view::npos && parseDuration(text)) {
        return fail(
            fmt::format("The time limit \"{0}\" is minutes and seconds to Slurm, but hours and minutes to "
                        "LSF. Write {0}:00 or 0:{0}.",
                        text));
    }
    std::optional<int> seconds;
    if (colons == 2) {
        seconds = parseDuration(text);
    } else if (colons == 0) {
        seconds = parseDuration(fmt::format("0:{}:0", text));
    }
    if (!seconds || *seconds == 0) {
        return fail(fmt::format("\"{}\" is not a time limit. Give minutes (20), H:M:S (1:30:00) or D-H:M:S, "
                                "above zero.",
                                text));
    }
    return *seconds;
}

std::optional<Allocation> currentAllocation() {
    for (const auto& name : schedulerNames()) {
        // A faulty description is reported when somebody asks for that scheduler.
        const auto description = loadDescription(name).value_or(Description{});
        const auto id = io::environmentVariable(description.jobIdVariable.c_str());
        const auto& inside = description.insideVariable;
        if (id && (inside.empty() || io::environmentVariable(inside.c_str()))) {
            return Allocation{.scheduler = name, .id = *id};
        }
    }
    return std::nullopt;
}

Result<RunningJob> reachJob(const std::string& scheduler, const std::string& id, const Words& command) {
    const auto found = installedScheduler(scheduler);
    if (!found) {
        return fail(found.error());
    }
    const auto status = statusOfOwnRunningJob(*found, id);
    if (!status) {
        return fail(status.error());
    }
    const auto fullId = status->id.value_or(id);
    const auto hosts = found->hosts(fullId, *status);
    if (!hosts) {
        return fail(fmt::format("Cannot list the nodes of job {}: {}", id, hosts.error().message));
    }
    const auto& description = found->description();
    const auto& attach = description.attach;
    if (hosts->empty() || (attach.onAllHosts.empty() && attach.onOneHost.empty())) {
        return fail(fmt::format("Found no way to the nodes of job {}. Check the table [attach] in {}.toml.",
                                id, description.name));
    }
    RunningJob job{description.name, fullId, description.jobIdVariable, *hosts};
    Values values{{"id", fullId},
                  {"user", userName()},
                  {"nodes", status->nodes.value_or("")},
                  {"count", std::to_string(hosts->size())}};
    if (!attach.onAllHosts.empty()) {
        auto& words = job.commands.emplace_back(expand(attach.onAllHosts, values));
        words.insert(words.end(), command.begin(), command.end());
        return job;
    }
    for (const auto& host : *hosts) {
        values["host"] = host;
        // ssh hands its words to a shell.
        job.commands.emplace_back(expand(attach.onOneHost, values)).push_back("exec " + shellJoin(command));
    }
    return job;
}

} // namespace rankdbg::launcher
