#include "cli/report/time_limit.hpp"

#include "base/durations.hpp"
#include "scheduler/scheduler.hpp"
#include "scheduler/schedulers.hpp"

namespace rankdbg::cli::report {

void TimeLimit::follow(const event::Job& job) {
    if (job.state != JobState::Running || !job.secondsLeft) {
        return;
    }
    const io::Duration left = std::chrono::seconds(*job.secondsLeft);
    deadline_ = Clock::now() + left;
    lead_ = lead_.value_or(std::min<io::Duration>(durations::snapshotBeforeLimit, left / 2));
    called_ = called_ && left <= *lead_ + durations::limitExtended; // unless the limit has been extended
    if (!called_) {
        timer_.start(std::max(io::Duration(), left - *lead_), [this] {
            called_ = true;
            onNear_();
        });
    }
}

Result<std::optional<event::Job>> TimeLimit::followAllocation() {
    const auto allocation = launcher::currentAllocation();
    if (!allocation) {
        return std::nullopt;
    }
    return launcher::Scheduler::named(allocation->scheduler)
        .and_then([&](const auto& scheduler) { return scheduler.status(allocation->id); })
        .map([&](const launcher::JobStatus& status) {
            const event::Job job{.scheduler = allocation->scheduler,
                                 .id = allocation->id,
                                 .state = JobState::Running,
                                 .secondsLeft = status.secondsLeft};
            follow(job);
            return std::optional(job);
        });
}

bool TimeLimit::reached() const {
    // Schedulers count whole seconds and act late. A job that lives on for long has been given more time.
    return deadline_ && Clock::now() > *deadline_ - durations::limitFiresEarly &&
           Clock::now() < *deadline_ + durations::limitFiresLate;
}

} // namespace rankdbg::cli::report
