// Which ranks the editor sees as threads. Its cost follows the number of different stops, not of ranks.
#pragma once

#include "client/job.hpp"
#include "dap/editor_channel.hpp"

namespace rankdbg::dap {

// The protocol allows no thread 0.
constexpr int threadOf(Rank rank) {
    return rank.value + 1;
}

class RankThreads {
public:
    RankThreads(EditorChannel& editor, const client::Job& job) : editor_(editor), job_(job) {}

    // Chooses the threads anew, and tells the editor which have come and gone.
    void announce();

    [[nodiscard]] const std::vector<Thread>& list() const { return list_; }
    [[nodiscard]] const RankSet& shown() const { return shown_; }
    [[nodiscard]] bool onePerRank() const { return job_.live().size() <= limit; }
    [[nodiscard]] Result<Rank> liveRank(int thread) const;

    int limit = 0;
    RankSet alwaysShown;
    Rank current; // the one that the editor looks at

private:
    [[nodiscard]] std::vector<Thread> choose() const;

    EditorChannel& editor_;
    const client::Job& job_;
    std::vector<Thread> list_;
    RankSet shown_;
};

} // namespace rankdbg::dap
