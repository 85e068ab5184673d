#include "dap/stops/rank_threads.hpp"

#include <fmt/core.h>

namespace rankdbg::dap {
namespace {

// A set such as every other rank of 10,000 is too long for a name.
std::string brief(const RankSet& ranks) {
    constexpr std::size_t longest = 32;
    const auto text = ranks.toString();
    return text.size() <= longest ? text : text.substr(0, text.rfind(',', longest)) + ",...";
}

} // namespace

void RankThreads::announce() {
    list_ = choose();
    const auto before = std::exchange(shown_, {});
    for (const auto& thread : list_) {
        shown_ |= RankSet(Rank{thread.id - 1});
    }
    for (const Rank rank : (shown_ - before).list()) {
        editor_.tell("thread", news::Thread{"started", threadOf(rank)});
    }
    for (const Rank rank : (before - shown_).list()) {
        editor_.tell("thread", news::Thread{"exited", threadOf(rank)});
    }
}

Result<Rank> RankThreads::liveRank(int thread) const {
    if (thread < 1 || !job_.ranks.contains(Rank{thread - 1})) {
        return fail(fmt::format("There is no thread {}. A thread's id is its rank plus 1.", thread));
    }
    const Rank rank{thread - 1};
    if (!job_.live().contains(rank)) {
        return fail(fmt::format("Rank {} has ended.", rank.value));
    }
    return rank;
}

// One for each rank up to the limit. Above it: the chosen ranks, and one for each group of the others that
// stand at the same place. The current rank stands for its group, or else one that is already shown.
std::vector<Thread> RankThreads::choose() const {
    const auto name = [&](Rank rank) {
        const auto host = job_.hostOf(rank);
        return fmt::format("rank {}{}", rank.value, host.empty() ? "" : " on " + host);
    };
    std::vector<Thread> threads;
    const auto chosen = job_.focus.size() <= limit ? alwaysShown | job_.focus : alwaysShown;
    const auto alone = onePerRank() ? job_.live() : job_.live() & chosen;
    for (const Rank rank : alone.list()) {
        threads.push_back({threadOf(rank), name(rank)});
    }
    Merger<std::optional<Stop>> merger;
    merger.add(job_.running() - alone, std::nullopt);
    for (const auto& [ranks, stop] : job_.stops()) {
        merger.add(ranks - alone,
                   Stop{.reason = stop.failure() || stop.breakpoint ? stop.reason : StopReason::Step,
                        .place = stop.place,
                        .inside = stop.inside});
    }
    auto groups = merger.take();
    // Ranks that were interrupted can be at any number of places. What caused the stop comes first.
    std::ranges::stable_sort(groups, std::greater(), [&](const auto& group) {
        return std::tuple(group.value && group.value->reason != StopReason::Step, group.ranks.size());
    });
    for (std::size_t i = 0; i < groups.size(); ++i) {
        const auto& ranks = groups[i].ranks;
        const auto known = ranks & shown_;
        const Rank one = ranks.contains(current) ? current : (known.empty() ? ranks : known).front();
        if (std::cmp_less(i, limit) || ranks.contains(current)) {
            threads.push_back({threadOf(one),
                               ranks.size() == 1
                                   ? name(one)
                                   : fmt::format("{} ranks {} ({})", ranks.size(), brief(ranks), name(one))});
        }
    }
    std::ranges::sort(threads, {}, &Thread::id);
    return threads;
}

} // namespace rankdbg::dap
