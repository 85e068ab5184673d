// What the session's events have told of the ranks, and which of them the editor sees as threads.
// Its cost follows the number of different stops, not of ranks.
#pragma once

#include "api/events.hpp"
#include "dap/protocol/replies.hpp"

namespace rankdbg::dap {

// The protocol allows no thread 0.
constexpr int threadOf(Rank rank) {
    return rank.value + 1;
}

struct Job {
    void note(const event::Ready& ready);
    void note(const event::Running& moved);
    // One stop of the job comes as several events. They count from the next settle().
    void note(const event::Stopped& stop) { arriving_.push_back({stop.ranks, stop.stop}); }
    void note(const event::Exited& exited);
    void note(const event::Lost& lost) { leaving_.push_back({lost.ranks, "lost"}); }
    // False if there was nothing new.
    bool settle();

    [[nodiscard]] RankSet live() const { return running | stopped; }
    [[nodiscard]] Result<Rank> liveRank(int thread) const;
    [[nodiscard]] std::string hostOf(Rank rank) const;

    // One for each rank up to the limit. Above it: the chosen ranks, and one for each group of the others
    // that stand at the same place. The current rank stands for its group, or else one in `shown`.
    [[nodiscard]] std::vector<Thread> threads(int limit, const RankSet& chosen, const RankSet& shown) const;

    RankSet all;
    int size = 0;
    Answers hosts;
    RankSet running;
    RankSet continuing; // those of them that we continued: they have no step to lose, and no pause is coming
    RankSet stopped;
    Groups<Stop> stops;
    Groups<std::string> ended; // and how
    int exitCode = 0;          // of the first rank that failed
    event::Settings settings;
    Rank current; // the one that the editor looks at

    // Since the editor was last told.
    RankSet resumed;
    RankSet arrived;

private:
    Groups<Stop> arriving_;
    Groups<std::string> leaving_;
};

} // namespace rankdbg::dap
