// Halting running ranks for a look that clients do not hear of. The table keeps them as running, so a
// command that waits for them goes on waiting.

#include "session/control/run_control.hpp"

namespace rankdbg::session {

RankSet RunControl::hold() {
    auto ranks = parts_.table.in(RankState::Running)-awaited_;
    looking_ = true;
    holding_ |= ranks;
    parts_.nodes.ask(ranks, command::Interrupt{});
    return ranks;
}

Task<> RunControl::release() {
    looking_ = false;
    const auto ranks = ranksOf(std::exchange(held_, {}));
    if (ranks.empty()) {
        co_return;
    }
    const wire::Query query = command::Resume{};
    co_await parts_.nodes.ask(ranks, query);
    // An agent ignores an interrupt that overtakes the resume.
    interrupt(ranks & awaited_);
}

// Takes the stops that hold() caused out of the changes.
void RunControl::keepHeld(wire::up::Changes& changes) {
    if (holding_.empty()) {
        return;
    }
    for (auto& [ranks, stop] : changes.stopped) {
        const auto ours = stop.reason == StopReason::Interrupt && !stop.note ? ranks & holding_ : RankSet();
        holding_ -= ranks;
        ranks -= ours;
        if (!ours.empty()) {
            held_.push_back({ours, stop});
        }
    }
    std::erase_if(changes.stopped, [](const auto& group) { return group.ranks.empty(); });
    if (!looking_) {
        release(); // they halted too late to be looked at
    }
    parts_.waiter.notify();
}

// Somebody wants these ranks stopped in earnest, and their agents will not report them again.
void RunControl::stopHeld(const RankSet& ranks) {
    holding_ -= ranks;
    auto stops = held_;
    removeRanks(stops, ranksOf(held_) - ranks);
    removeRanks(held_, ranks);
    if (!stops.empty()) {
        parts_.loop.post([this, stops] {
            record({.stopped = stops});
            settle();
        });
    }
}

} // namespace rankdbg::session
