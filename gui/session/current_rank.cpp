#include "gui/session/current_rank.hpp"

namespace rankdbg::gui {
namespace {

// A crash matters more than a breakpoint, and that more than the interrupts that all-stop adds to it.
int weightOf(StopReason reason) {
    switch (reason) {
    case StopReason::Interrupt:
        return 1;
    case StopReason::Start:
    case StopReason::Step:
        return 2;
    case StopReason::Breakpoint:
        return 3;
    default:
        return 4;
    }
}

} // namespace

bool CurrentRank::follow(const Event& event, const client::Job& job) {
    if (const auto* stopped = std::get_if<event::Stopped>(&event)) {
        return followStop(*stopped, job);
    }
    if (std::holds_alternative<event::Settings>(event)) {
        return followFocus(job);
    }
    if (std::holds_alternative<event::Ready>(event)) {
        focus_ = job.focus;
    } else if (std::holds_alternative<event::Running>(event)) {
        followedWeight_ = 0;
    }
    return false;
}

bool CurrentRank::followStop(const event::Stopped& stopped, const client::Job& job) {
    const int weight = weightOf(stopped.stop.reason);
    // Late arrivals of the same kind must not pull the source away from under the reader.
    if (stopped.ranks.empty() || weight <= followedWeight_) {
        return false;
    }
    followedWeight_ = weight;
    if (!rank_ || !stopped.ranks.contains(*rank_)) {
        const auto focused = stopped.ranks & job.focus;
        rank_ = (focused.empty() ? stopped.ranks : focused).front();
    }
    return true;
}

bool CurrentRank::followFocus(const client::Job& job) {
    if (std::exchange(focus_, job.focus) == job.focus) {
        return false;
    }
    const auto stopped = job.focus & job.stopped();
    const auto& candidates = stopped.empty() ? job.focus : stopped;
    if (candidates.empty()) {
        return false;
    }
    if (!rank_ || !candidates.contains(*rank_)) {
        rank_ = candidates.front();
    }
    return true;
}

} // namespace rankdbg::gui
