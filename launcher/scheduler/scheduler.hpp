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
    static constexpr std::chrono::seconds commandLimit{60};

    static Result<Scheduler> named(const std::string& name);
    [[nodiscard]] const Description& description() const { return description_; }
    // Fails if one of its commands is not on PATH.
    [[nodiscard]] Result<> checkInstalled() const;

    // The variables that choose among clusters, as NAME=VALUE, and how another process takes them over.
    [[nodiscard]] Words cluster() const;
    void useCluster(const Words& variables);

    // The command stays in our process group, so whoever succeeds us can tell that it is still at work.
    [[nodiscard]] SubmitAnswer submit(const Submission& submission) const;
    [[nodiscard]] Result<JobStatus> status(const std::string& id) const;
    // The same, but a job that lacks the tag is someone else's, so ours is gone.
    [[nodiscard]] Result<JobStatus> status(const std::string& id, const std::string& tag) const;
    [[nodiscard]] Result<std::optional<std::string>> findByTag(const std::string& tag) const;
    // Ask for the status first, to be sure whose job it is.
    [[nodiscard]] Result<> cancel(const std::string& id) const;
    [[nodiscard]] Result<Words> hosts(const std::string& id, const JobStatus& status) const;
    // The entries of one of the description's listings. None if it has no command.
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

} // namespace rankdbg::launcher
