// Decides when the stops that have arrived are published, and when an all-stop interrupts the other ranks.
// It is pure: events and the time go in, and decisions come out.
//
// Stops are gathered first, so that ranks that run the same code are reported together. Each arrival renews a
// grace time. When that runs out after an all-stop hit, the ranks that still run are interrupted, and all are
// published as one.
#pragma once

#include "api/stops.hpp"
#include "base/rank_set.hpp"

#include <chrono>

namespace rankdbg::session {

class StopPolicy {
public:
    using Time = std::chrono::steady_clock::time_point;
    enum class State { Idle, Gathering, StoppingAll };

    struct Decision {
        enum class Action { None, Publish, InterruptAll };
        Action action = Action::None;
        std::optional<Time> askAgain; // unless an event comes first
    };

    explicit StopPolicy(std::chrono::milliseconds grace) : grace_(grace) {}

    // These ranks step or have been interrupted, and so are about to stop.
    void expect(const RankSet& ranks) { expected_ |= ranks; }
    // The agents have answered a resume. Ranks that have only now started get the whole grace time.
    void resumed(const RankSet& refused, Time now);
    // Some rank has stopped, exited or been lost. A hit of a breakpoint or a crash has the mode that applies.
    void arrived(std::optional<StopMode> hit, Time now);
    // `running` are the ranks that run now.
    Decision decide(const RankSet& running, Time now);
    // All that has arrived is being told.
    void published(const RankSet& running);

    [[nodiscard]] State state() const { return state_; }
    [[nodiscard]] const RankSet& expected() const { return expected_; }

private:
    std::chrono::milliseconds grace_;
    State state_ = State::Idle;
    RankSet expected_;
    std::optional<StopMode> hit_; // All, if any of the hits stops all
    Time entered_;                // the present state
    Time renewed_;
};

} // namespace rankdbg::session
