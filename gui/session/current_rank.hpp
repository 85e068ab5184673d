// The rank whose place, stack and variables the window shows. It follows the stops and the focus, and need
// not be in focus.
#pragma once

#include "client/job.hpp"

namespace rankdbg::gui {

class CurrentRank {
public:
    // Takes an event that the job already has. Returns whether the rank or its place is new.
    bool follow(const Event& event, const client::Job& job);
    // Returns whether that is another rank.
    bool choose(Rank rank) { return std::exchange(rank_, rank) != rank; }

    [[nodiscard]] std::optional<Rank> rank() const { return rank_; }

private:
    bool followStop(const event::Stopped& stopped, const client::Job& job);
    bool followFocus(const client::Job& job);

    std::optional<Rank> rank_;
    RankSet focus_;
    int followedWeight_ = 0; // of the stop that was followed since ranks last resumed
};

} // namespace rankdbg::gui
