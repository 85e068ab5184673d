#include "session/control/stop_policy.hpp"

#include "base/durations.hpp"

namespace rankdbg::session {

void StopPolicy::resumed(const RankSet& refused, Time now) {
    expected_ -= refused;
    renewed_ = now;
}

void StopPolicy::arrived(std::optional<StopMode> hit, Time now) {
    if (state_ == State::Idle) {
        state_ = State::Gathering;
        entered_ = now;
    }
    renewed_ = now;
    if (hit && hit_ != StopMode::All) {
        hit_ = hit;
    }
}

StopPolicy::Decision StopPolicy::decide(const RankSet& running, Time now) {
    if (state_ == State::Idle) {
        return {};
    }
    if (running.empty() || (!hit_ && !expected_.empty() && !expected_.intersects(running))) {
        return {Decision::Action::Publish};
    }
    const auto deadline =
        state_ == State::StoppingAll
            ? entered_ + durations::ranksHalt
            : std::min(renewed_ + grace_, entered_ + std::max(durations::longestGathering, grace_));
    if (now < deadline) {
        return {.askAgain = deadline};
    }
    if (state_ == State::StoppingAll || hit_ != StopMode::All) {
        return {Decision::Action::Publish};
    }
    state_ = State::StoppingAll;
    entered_ = now;
    return {Decision::Action::InterruptAll, now + durations::ranksHalt};
}

void StopPolicy::published(const RankSet& running) {
    state_ = State::Idle;
    expected_ = expected_ & running;
    hit_.reset();
}

} // namespace rankdbg::session
