// The way to the nodes of a job that already runs: a plain job, one task of an array, or all the parts of a
// heterogeneous job.

#include "base/text.hpp"
#include "scheduler/scheduler.hpp"
#include "scheduler/schedulers.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace rankdbg::launcher {
namespace {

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

// What the scheduler said of each job that the id stands for.
std::vector<JobStatus> recordsIn(const Description& description, const std::string& id,
                                 const JobStatus& whole) {
    Words texts(1);
    for (const auto line : split(whole.text, '\n')) {
        if (!texts.back().empty() && description.attach.record.matches(std::string(line))) {
            texts.emplace_back();
        }
        texts.back().append(line).push_back('\n');
    }
    std::vector<JobStatus> records;
    for (const auto& text : texts) {
        records.push_back(readStatus(description, id, text));
    }
    return records;
}

// The job, or every part of it.
Result<std::vector<JobStatus>> partsOf(const Scheduler& scheduler, const std::string& id) {
    const auto& description = scheduler.description();
    auto status = statusOfOwnRunningJob(scheduler, id);
    if (const auto leader = status ? description.attach.leader.first(status->text) : std::nullopt;
        leader && leader != id) {
        status = statusOfOwnRunningJob(scheduler, *leader);
    }
    if (!status) {
        return fail(status.error());
    }
    auto records = recordsIn(description, id, *status);
    if (const auto tasks = description.attach.taskInRecord.all(status->text); tasks.size() > 1) {
        return fail(
            fmt::format("Job {0} is an array, with the tasks {1}. Name one, as in `rankdbg attach {0}_{2}`.",
                        id, join(tasks, ", "), tasks.back()));
    }
    return records;
}

// `values` describe the hosts.
void addCommands(RunningJob& job, const Description::Attach& attach, const Words& hosts, Values values,
                 const Words& command) {
    values.insert(
        {{"user", userName()}, {"hosts", join(hosts, ",")}, {"count", std::to_string(hosts.size())}});
    job.hosts.insert(job.hosts.end(), hosts.begin(), hosts.end());
    if (const auto& onAll = values.contains("part") ? attach.onHostsOfPart : attach.onAllHosts;
        !onAll.empty()) {
        auto& words = job.commands.emplace_back(expand(onAll, values));
        words.insert(words.end(), command.begin(), command.end());
        return;
    }
    for (const auto& host : attach.onOneHost.empty() ? Words() : hosts) {
        values["host"] = host;
        // ssh hands its words to a shell.
        job.commands.emplace_back(expand(attach.onOneHost, values)).push_back("exec " + shellJoin(command));
    }
}

} // namespace

Result<RunningJob> reachJob(const std::string& scheduler, const std::string& id, const Words& command) {
    const auto found = installedScheduler(scheduler);
    if (!found) {
        return fail(found.error());
    }
    const auto& description = found->description();
    const auto& attach = description.attach;
    const auto task = attach.taskInId.first(id);
    const auto array = task ? attach.jobInId.first(id) : std::nullopt;
    const auto asked = attach.askByJob ? array.value_or(id) : id;
    const auto parts = partsOf(*found, asked);
    if (!parts) {
        return fail(parts.error());
    }
    const auto fullId = parts->front().id.value_or(asked);
    RunningJob job{.scheduler = description.name, .id = task ? id : fullId};
    if (task) {
        job.marks[attach.taskVariable] = {*task};
    }
    for (const auto& part : *parts) {
        job.marks[description.jobIdVariable].push_back(array.value_or(part.id.value_or(asked)));
        auto hosts = found->hosts(fullId, part, task);
        if (!hosts) {
            return fail(fmt::format("Cannot list the nodes of job {}: {}", id, hosts.error().message));
        }
        std::erase_if(*hosts,
                      [&](const std::string& host) { return std::ranges::count(job.hosts, host) > 0; });
        Values values{{"id", fullId}, {"nodes", part.nodes.value_or("")}, {"task", task.value_or("")}};
        if (const auto number = attach.part.first(part.text)) {
            values["part"] = *number;
        }
        if (!hosts->empty()) {
            addCommands(job, attach, *hosts, values, command);
        }
    }
    if (job.commands.empty()) {
        return fail(fmt::format("Found no way to the nodes of job {}. Check {}the table [attach] in {}.toml.",
                                id, task ? "that this task runs, and " : "", description.name));
    }
    return job;
}

} // namespace rankdbg::launcher
