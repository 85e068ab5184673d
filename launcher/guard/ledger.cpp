#include "guard/ledger.hpp"

#include "base/durations.hpp"
#include "base/json_names.hpp"
#include "guard/local_job.hpp"
#include "io/descendants.hpp"
#include "io/files.hpp"
#include "scheduler/scheduler.hpp"

#include <algorithm>
#include <filesystem>
#include <fmt/core.h>
#include <thread>

namespace rankdbg::launcher {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

struct Record {
    RecordedJob job;
    std::optional<LedgerEntry> entry;
    std::optional<Scheduler> scheduler;
    bool here = false;     // the entry was written on this host
    bool sameBoot = false; // and since the last boot, so its pids are still valid
    bool listed = false;   // the scheduler shows a job with the entry's tag
    fs::file_time_type::duration silence{};
};

void askScheduler(Record& record) {
    const auto& entry = *record.entry;
    auto scheduler = Scheduler::named(entry.scheduler);
    if (!scheduler) {
        record.job.detail = scheduler.error().message;
        return;
    }
    // Another host's paths may mean nothing here, or something else.
    if (record.here) {
        scheduler->useCluster(entry.cluster);
    }
    // This is checked before the search by tag, so that a submission cannot end unseen between the two.
    const bool submitting = !entry.id && record.sameBoot && io::processGroupLives(entry.guard.pid);
    const auto id = entry.id ? entry.id : scheduler->findByTag(entry.tag);
    Result<JobStatus> status = id ? Result<JobStatus>{} : fail(id.error());
    if (id && *id) {
        record.job.id = **id;
        status = scheduler->status(**id, entry.tag);
    }
    record.scheduler = std::move(*scheduler);
    record.listed = status && status->tag == entry.tag;
    if (!status) {
        record.job.detail = status.error().message;
    } else if (!record.listed && submitting) {
        record.job.detail = "It is still being submitted.";
    } else if (!record.listed && !record.here) {
        record.job.detail =
            fmt::format("It has ended, or {} belongs to another cluster.", entry.machine.host);
    } else {
        record.job.state = nameOf(status->phase);
        record.job.detail = status->reason;
    }
}

Record inspect(const fs::path& path) {
    Record record;
    auto entry = readEntry(path);
    if (!entry) {
        record.job.detail = entry.error().message;
        return record;
    }
    const auto machine = Machine::current();
    const bool rebooted = entry->machine.boot != machine.boot;
    record.here = entry->machine.host == machine.host &&
                  (rebooted || entry->machine.pidNamespace == machine.pidNamespace);
    record.sameBoot = record.here && !rebooted;
    std::error_code error;
    const auto touched = fs::last_write_time(path, error);
    record.silence = error ? 0s : fs::file_time_type::clock::now() - touched;
    record.job = {.scheduler = entry->scheduler,
                  .id = entry->id.value_or(""),
                  .program = entry->program,
                  .host = entry->machine.host,
                  .submitted = entry->submitted,
                  .sessionPid = entry->session.pid};
    // Two machines can share a name, so an entry from another boot does not prove that its session is dead.
    if (record.sameBoot) {
        record.job.session = entry->session.lives() ? SessionLife::Alive : SessionLife::Dead;
    } else {
        record.job.session =
            record.silence > durations::silentGuardIsDead ? SessionLife::Dead : SessionLife::Elsewhere;
    }
    record.entry = std::move(*entry);
    if (record.job.scheduler != "local") {
        askScheduler(record);
    } else if (record.here) {
        const auto& supervisor = record.entry->supervisor;
        record.job.state = record.sameBoot && supervisor && supervisor->lives() ? "running" : "gone";
    } else {
        record.job.detail = fmt::format("Its processes can be seen only on {}.", record.job.host);
    }
    return record;
}

Result<std::vector<Record>> inspectAll() {
    const auto folder = io::stateDirectory("jobs");
    if (!folder) {
        return fail(folder.error());
    }
    std::vector<Record> records;
    std::error_code error;
    for (const auto& file : fs::directory_iterator(*folder, error)) {
        if (file.path().extension() != ".json") {
            continue;
        }
        std::error_code ignored;
        // The entry's guard may have finished, and removed the file, during the inspection.
        if (auto record = inspect(file.path()); fs::exists(file.path(), ignored)) {
            records.push_back(std::move(record));
        }
    }
    if (error) {
        return fail(fmt::format("Cannot read the folder {}: {}.", *folder, error.message()));
    }
    std::ranges::sort(records, {},
                      [](const Record& record) { return std::tie(record.job.submitted, record.job.id); });
    return records;
}

Result<> cancelAndWait(const Scheduler& scheduler, const std::string& id, const std::string& tag) {
    Result<> cancelled = fail("");
    const auto end = Clock::now() + durations::cancelledJobEnds;
    for (auto delay = durations::firstCleanupPoll; Clock::now() < end;
         delay = std::min(delay * 2, durations::slowestCleanupPoll)) {
        const auto status = scheduler.status(id, tag);
        if (status && status->phase == Phase::Gone) {
            return {};
        }
        if (!cancelled) {
            cancelled = status ? scheduler.cancel(id) : fail(status.error());
        }
        std::this_thread::sleep_for(delay);
    }
    return cancelled ? fail("It is slow to leave the queue.") : cancelled;
}

CleanedJob cleanUp(const Record& record) {
    const auto& job = record.job;
    if (!record.entry) {
        return {job, CleanupAction::Failed, job.detail.value_or("")};
    }
    const auto name =
        fmt::format("{} job {}({})", job.scheduler, job.id.empty() ? "" : job.id + ' ', job.program);
    if (job.session == SessionLife::Alive) {
        return {job, CleanupAction::Kept,
                fmt::format("Kept {}: its session, pid {}, is alive.", name, job.sessionPid)};
    }
    if (job.session == SessionLife::Elsewhere) {
        return {job, CleanupAction::Kept,
                fmt::format("Kept {}: its session on {} may be alive. Run `rankdbg cleanup` there, or here "
                            "once that host has been down for ten minutes.",
                            name, job.host)};
    }
    const bool unknown = job.state == "unknown";
    if (job.state == "gone" || (unknown && !record.here && record.silence > durations::keepForeignEntries)) {
        removeEntry(*record.entry);
        return {job, CleanupAction::Forgotten, fmt::format("Removed the record of {}, which is over.", name)};
    }
    if (unknown && !record.here) {
        return {job, CleanupAction::Kept,
                fmt::format("Kept the record of {}. {} Run `rankdbg cleanup` on {}.", name,
                            job.detail.value_or(""), job.host)};
    }
    Result<> ended;
    if (unknown) {
        ended = fail(job.detail.value_or(""));
    } else if (record.scheduler) {
        ended = cancelAndWait(*record.scheduler, job.id, record.entry->tag);
    } else if (!endSupervisor(*record.entry->supervisor)) {
        ended = fail("It survives SIGKILL.");
    }
    if (!ended) {
        return {job, CleanupAction::Failed,
                fmt::format("Cannot end {}: {}\nRun `rankdbg cleanup` again later.", name,
                            ended.error().message)};
    }
    removeEntry(*record.entry);
    return {job, CleanupAction::Cancelled,
            fmt::format("Cancelled {}, whose session on {} is dead.", name, job.host)};
}

} // namespace

Result<std::vector<RecordedJob>> listJobs() {
    const auto records = inspectAll();
    if (!records) {
        return fail(records.error());
    }
    std::vector<RecordedJob> jobs;
    for (const auto& record : *records) {
        jobs.push_back(record.job);
    }
    return jobs;
}

Result<std::vector<CleanedJob>> cleanUpJobs() {
    const auto records = inspectAll();
    if (!records) {
        return fail(records.error());
    }
    std::vector<CleanedJob> cleaned;
    for (const auto& record : *records) {
        cleaned.push_back(cleanUp(record));
    }
    return cleaned;
}

} // namespace rankdbg::launcher
