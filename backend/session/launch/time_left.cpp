#include "session/launch/time_left.hpp"

#include "base/durations.hpp"

#include <fmt/core.h>

namespace rankdbg::session {

using namespace std::chrono_literals;
using WallClock = std::chrono::system_clock;
using std::chrono::seconds;

void TimeLeft::follow(const event::Job& job) {
    if (job.state == JobState::Running && job.secondsLeft) {
        deadline_ = WallClock::now() + seconds(*job.secondsLeft);
        scheduleWarning();
    } else if (job.state == JobState::Ended) {
        endedAtLimit_ = isUp();
        deadline_.reset();
        warning_.cancel();
    }
}

void TimeLeft::scheduleWarning() {
    const auto left = std::chrono::duration_cast<io::Duration>(*deadline_ - WallClock::now());
    for (const seconds notice : {300s, 60s, 30s}) {
        if (left > notice + 1s) {
            warning_.start(left - notice, [this, notice] {
                emit_(event::Notice{
                    Severity::Warning,
                    fmt::format("The job reaches its time limit in {}, and the scheduler will end "
                                "it. Next time, ask for more with --time.",
                                notice > 60s ? fmt::format("{} minutes", notice.count() / 60)
                                             : fmt::format("{} seconds", notice.count()))});
                scheduleWarning();
            });
            return;
        }
    }
}

std::optional<std::string> TimeLeft::text() const {
    if (!deadline_) {
        return std::nullopt;
    }
    const auto left =
        std::max(0s, std::chrono::duration_cast<seconds>(*deadline_ - WallClock::now())).count();
    return fmt::format("{}:{:02}:{:02}", left / 3600, left / 60 % 60, left % 60);
}

// Schedulers count whole seconds, and act late.
bool TimeLeft::isUp() const {
    return deadline_ ? WallClock::now() > *deadline_ - durations::limitFiresEarly : endedAtLimit_;
}

} // namespace rankdbg::session
