// The state of every debugged rank, kept as sets so that its cost follows the groups and not the ranks.
#pragma once

#include "api/answers.hpp"

#include <array>

namespace rankdbg::session {

inline RankStatus statusOf(const Stop& stop) {
    return {RankState::Stopped, stop.reason, stop.place, stop.inside, stop.code, stop.signal, stop.cause};
}

class RankTable {
public:
    // Starts anew, with these ranks starting.
    void reset(const RankSet& ranks, int worldSize);

    [[nodiscard]] const RankSet& all() const { return all_; }
    [[nodiscard]] int worldSize() const { return worldSize_; }
    [[nodiscard]] const RankSet& in(RankState state) const {
        return states_.at(static_cast<std::size_t>(state));
    }
    [[nodiscard]] RankSet live() const { return in(RankState::Running) | in(RankState::Stopped); }

    // Each moves the ranks for which the move is legal, and gives those.
    RankSet move(const RankSet& ranks, RankState to);
    RankSet stop(const RankSet& ranks, const Stop& stop);
    RankSet exit(const RankSet& ranks, const Exit& exit);
    RankSet lose(const RankSet& ranks, const Label& reason);

    // The latest stop of each rank, whatever its state now.
    [[nodiscard]] const Groups<Stop>& lastStops() const { return stops_; }
    [[nodiscard]] const Groups<Label>& losses() const { return losses_; }
    [[nodiscard]] Groups<RankStatus> status(const RankSet& ranks) const;
    // An error for each of the ranks that is not stopped.
    [[nodiscard]] Groups<Error> explainNotStopped(const RankSet& ranks) const;
    [[nodiscard]] bool crashed() const;
    // The ranks that stand at a failure or have ended badly, with its cause and place.
    [[nodiscard]] Groups<Failure> failures() const;

private:
    RankSet all_;
    int worldSize_ = 0;
    std::array<RankSet, 6> states_;
    Groups<Stop> stops_;
    Groups<Exit> exits_;
    Groups<Label> losses_;
};

} // namespace rankdbg::session
