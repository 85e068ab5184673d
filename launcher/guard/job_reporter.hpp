// Turns what the scheduler says at each poll into what the session should hear.
#pragma once

#include "guard/session_link.hpp"
#include "scheduler/job_status.hpp"

namespace rankdbg::launcher {

class JobReporter {
public:
    JobReporter(SessionLink& link, const Description& description) : link_(link), description_(description) {}

    void submitted(const std::string& id);
    // Sends an event only if something has changed, other than the time running down.
    void observe(const JobStatus& status);
    void unreachable(const Error& error);
    // The session needs no explanation for an end that it asked for.
    [[nodiscard]] Report ended(const JobStatus& status, bool cancelledByUs) const;

private:
    void explainEnd(const JobStatus& status, event::Job& job) const;

    SessionLink& link_;
    const Description& description_;
    event::Job job_;
    std::optional<Clock::time_point> endTime_;
    std::optional<JobStatus> ending_;
    int failures_ = 0;
    bool told_ = false;
};

} // namespace rankdbg::launcher
