#include "cli/tools/housekeeping.hpp"

#include "cli/terminal/listing.hpp"
#include "guard/ledger.hpp"
#include "session/launch/doctor.hpp"

#include <fmt/core.h>

namespace rankdbg::cli {
namespace {

std::string sessionText(const launcher::RecordedJob& job) {
    if (job.session == launcher::SessionLife::Alive) {
        return fmt::format("alive, pid {}", job.sessionPid);
    }
    return job.session == launcher::SessionLife::Dead ? "dead" : "on " + job.host;
}

} // namespace

int listJobs(const Arguments& arguments) {
    constexpr std::string_view row = "{:<11} {:<10} {:<9} {:<20} {:<20} {}";
    Listing listing(arguments);
    const auto jobs = launcher::listJobs();
    if (!jobs) {
        return listing.fail(jobs.error());
    }
    listing.say(jobs->empty()
                    ? "rankdbg has no jobs."
                    : fmt::format(row, "SCHEDULER", "JOB", "STATE", "PROGRAM", "SESSION", "DETAIL"));
    for (const auto& job : *jobs) {
        listing.add("recorded-job", job,
                    fmt::format(row, job.scheduler, job.id, job.state, job.program, sessionText(job),
                                job.detail.value_or("")));
    }
    if (std::ranges::find(*jobs, launcher::SessionLife::Dead, &launcher::RecordedJob::session) !=
        jobs->end()) {
        listing.say("`rankdbg cleanup` cancels the jobs whose session is dead.");
    }
    return 0;
}

int cleanUp(const Arguments& arguments) {
    Listing listing(arguments);
    const auto jobs = launcher::cleanUpJobs();
    if (!jobs) {
        return listing.fail(jobs.error());
    }
    listing.say(jobs->empty() ? "There is nothing to clean up." : "");
    for (const auto& job : *jobs) {
        listing.add("cleanup", job, job.text);
    }
    return std::ranges::find(*jobs, launcher::CleanupAction::Failed, &launcher::CleanedJob::action) !=
                   jobs->end()
               ? 1
               : 0;
}

int doctor(const Arguments& arguments) {
    Listing listing(arguments);
    io::Loop loop;
    bool healthy = true;
    session::examine(loop, arguments.session, [&](const session::Finding& finding) {
        healthy = healthy && finding.grade != session::Grade::Failed;
        listing.add("check", finding,
                    fmt::format("{:<8} {:<14} {}", nameOf(finding.grade), finding.subject, finding.text));
    });
    return healthy ? 0 : 1;
}

} // namespace rankdbg::cli
