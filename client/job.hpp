// All that the session has said about the job, as plain data. Its size follows the groups, not the ranks.
#pragma once

#include "api/commands.hpp"
#include "api/events.hpp"

#include <array>

namespace rankdbg::gui {

struct RankStatus {
    RankState state = RankState::Starting;
    Stop stop; // if Stopped
    Exit exit; // if Exited
    auto operator<=>(const RankStatus&) const = default;
};

template <class T>
const T* valueOf(const Groups<T>& groups, Rank rank) {
    for (const auto& group : groups) {
        if (group.ranks.contains(rank)) {
            return &group.value;
        }
    }
    return nullptr;
}

struct JobPicture {
    std::optional<event::Job> job;
    event::Progress progress;
    RankSet ranks; // empty until the job is ready
    Answers hosts;
    Groups<RankStatus> statuses;
    RankSet focus;
    StopMode stopMode = StopMode::All;
    std::vector<BreakpointInfo> breakpoints;
    // The rank whose place, stack and variables are shown. It need not be in focus.
    std::optional<Rank> current;
    int resumes = 0; // tells one stop from the next

    // Returns whether the current rank or its place is new.
    bool apply(const Event& event);

    [[nodiscard]] const RankSet& inState(RankState state) const {
        return states_.at(static_cast<std::size_t>(state));
    }
    [[nodiscard]] bool anyLives() const {
        return !inState(RankState::Running).empty() || !inState(RankState::Stopped).empty();
    }
    // The stopped ranks whose values are worth comparing unasked: the current one, and the focus if it is
    // small.
    [[nodiscard]] RankSet inspected() const;
    // The current rank's stop and all the ranks that share it, if it is stopped.
    [[nodiscard]] const Group<RankStatus>* currentStop() const;
    [[nodiscard]] bool jobEnded() const { return job && job->state == JobState::Ended; }

private:
    void assign(const RankSet& changed, RankStatus status);
    bool noteStop(const event::Stopped& stopped);
    bool noteSettings(const event::Settings& settings);

    std::array<RankSet, static_cast<std::size_t>(RankState::Lost) + 1> states_;
    int followedWeight_ = 0; // of the stop that was followed since ranks last resumed
};

// Where a breakpoint is in the source: its resolved places, or the FILE:LINE that it still waits for.
std::vector<Place> placesOf(const BreakpointInfo& breakpoint);
bool isPending(const BreakpointInfo& breakpoint);
// The request that would set this breakpoint again.
Request requestFor(const BreakpointInfo& breakpoint, const RankSet& allRanks);

} // namespace rankdbg::gui
