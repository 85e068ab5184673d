// All that the session has said about the job, as plain data. Its size follows the groups, not the ranks.
#pragma once

#include "api/commands.hpp"
#include "api/events.hpp"

#include <array>

namespace rankdbg::client {

struct RunState {
    RankState state = RankState::Starting;
    Stop stop; // if Stopped
    Exit exit; // if Exited
    auto operator<=>(const RunState&) const = default;
};

// Null if no group has that rank.
template <class T>
const Group<T>* groupOf(const Groups<T>& groups, Rank rank) {
    const auto found =
        std::ranges::find_if(groups, [&](const auto& group) { return group.ranks.contains(rank); });
    return found == groups.end() ? nullptr : &*found;
}

template <class T>
const T* valueOf(const Groups<T>& groups, Rank rank) {
    const auto* group = groupOf(groups, rank);
    return group == nullptr ? nullptr : &group->value;
}

class Job {
public:
    void apply(const Event& event);
    // Forgets the ranks. The allocation and the breakpoints outlast a restart.
    void restart();

    // False from a stop's or an exit's first event until the session has told all that goes with it.
    [[nodiscard]] bool settled() const { return settled_; }
    [[nodiscard]] const RankSet& inState(RankState state) const {
        return states_.at(static_cast<std::size_t>(state));
    }
    [[nodiscard]] const RankSet& running() const { return inState(RankState::Running); }
    [[nodiscard]] const RankSet& stopped() const { return inState(RankState::Stopped); }
    [[nodiscard]] RankSet live() const { return running() | stopped(); }
    [[nodiscard]] bool anyLives() const { return !running().empty() || !stopped().empty(); }
    [[nodiscard]] bool ended() const { return allocation && allocation->state == JobState::Ended; }

    [[nodiscard]] Groups<Stop> stops() const;
    // The rank's stop and all the ranks that share it. Null unless the rank is stopped.
    [[nodiscard]] const Group<RunState>* stopOf(Rank rank) const;
    [[nodiscard]] std::string hostOf(Rank rank) const;
    // The breakpoint's own mode, or else the session's.
    [[nodiscard]] StopMode stopModeOf(std::optional<BreakpointId> breakpoint) const;

    std::optional<event::Job> allocation;
    event::Progress progress;
    RankSet ranks; // empty until the job is ready
    int worldSize = 0;
    Groups<Label> hosts;
    Groups<RunState> statuses; // in the order in which they first came about
    RankSet focus;
    StopMode stopMode = StopMode::All;
    std::vector<BreakpointInfo> breakpoints;
    int resumes = 0; // tells one stop from the next

private:
    void assign(const RankSet& changed, RunState status);

    std::array<RankSet, static_cast<std::size_t>(RankState::Lost) + 1> states_;
    bool settled_ = true;
};

// The ranks whose state the event changes. Null for any other event.
const RankSet* ranksMovedBy(const Event& event);

} // namespace rankdbg::client
