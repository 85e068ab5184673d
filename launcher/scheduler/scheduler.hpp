// One scheduler, driven through its own commands as its description says. Every call blocks.
// An error means that the scheduler could not be asked, never that the job is gone.
#pragma once

#include "scheduler/job_status.hpp"
#include "scheduler/submission.hpp"

#include <chrono>

namespace rankdbg::io {
struct Captured;
}

namespace rankdbg::launcher {

struct SubmitAnswer {
    std::optional<std::string> id;
    std::string words;    // what the command complained of
    bool inDoubt = false; // there is no id, yet the job may have reached the queue
};

class Scheduler {
public:
    static Result<Scheduler> named(const std::string& name);
    [[nodiscard]] const Description& description() const { return description_; }
    // Fails if one of the scheduler's commands is not on PATH.
    [[nodiscard]] Result<> checkInstalled() const;

    // cluster() gives the variables that choose a cluster, as NAME=VALUE. Another process passes them to
    // useCluster() to reach the same cluster.
    [[nodiscard]] Words cluster() const;
    void useCluster(const Words& variables);

    // The submit command stays in our process group, so a later guard can tell whether it still runs.
    [[nodiscard]] SubmitAnswer submit(const Submission& submission) const;
    [[nodiscard]] Result<JobStatus> status(const std::string& id) const;
    // Like status(id), but a job that lacks the tag is someone else's, so our job counts as gone.
    [[nodiscard]] Result<JobStatus> status(const std::string& id, const std::string& tag) const;
    [[nodiscard]] Result<std::optional<std::string>> findByTag(const std::string& tag) const;
    // The caller must check the job's status first, to be sure whose job has this id.
    [[nodiscard]] Result<> cancel(const std::string& id) const;
    [[nodiscard]] Result<Words> hosts(const std::string& id, const JobStatus& status,
                                      const std::optional<std::string>& task = {}) const;
    // The entries of one of the description's listings. Empty if the listing has no command.
    [[nodiscard]] Result<Words> list(const Description::Listing& listing) const;

    // What to do about the scheduler's complaint, on lines of its own, or nothing.
    [[nodiscard]] std::string cureFor(const std::string& words) const;

private:
    explicit Scheduler(Description description);
    [[nodiscard]] Result<io::Captured> run(const Words& command, Values values) const;
    [[nodiscard]] Result<std::string> outputOf(const Words& command, const Values& values) const;
    [[nodiscard]] JobStatus statusFromHistory(const std::string& id) const;

    Description description_;
    std::map<std::string, std::optional<std::string>> environment_;
};

// Fails unless its commands are on PATH. "auto" gives the one that is installed here.
Result<Scheduler> installedScheduler(const std::string& name);

} // namespace rankdbg::launcher
