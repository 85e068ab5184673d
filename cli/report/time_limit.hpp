// Calls back once, shortly before the scheduler ends the job.
#pragma once

#include "api/events.hpp"
#include "io/loop.hpp"

namespace rankdbg::cli::report {

class TimeLimit {
public:
    // Without a lead it calls a minute before, or halfway through a job that is shorter than two.
    TimeLimit(io::Loop& loop, std::optional<io::Duration> lead, io::Callback onNear)
        : timer_(loop), lead_(lead), onNear_(std::move(onNear)) {}

    void follow(const event::Job& job);
    // The user's own job that we run in, if there is one. Blocks while it asks the scheduler.
    Result<std::optional<event::Job>> followAllocation();
    [[nodiscard]] bool reached() const;

private:
    using Clock = std::chrono::steady_clock;

    io::Timer timer_;
    std::optional<io::Duration> lead_;
    io::Callback onNear_;
    std::optional<Clock::time_point> deadline_;
    bool called_ = false;
};

} // namespace rankdbg::cli::report
