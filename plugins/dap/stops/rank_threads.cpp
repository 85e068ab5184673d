#include "dap/job.hpp"

#include "dap/link.hpp"
#include "present/format.hpp"

#include <csignal>
#include <cstring>
#include <fmt/core.h>

namespace rankdbg::dap {
namespace {

// As a shell gives it.
int statusOf(const Exit& exit) {
    for (int number = 1; exit.signal && number < NSIG; ++number) {
        const char* name = ::sigabbrev_np(number);
        if (name != nullptr && exit.signal == "SIG" + std::string(name)) {
            return 128 + number;
        }
    }
    return exit.code.value_or(1);
}

// A set such as every other rank of 10,000 is too long for a name.
std::string brief(const RankSet& ranks) {
    constexpr std::size_t longest = 32;
    const auto text = ranks.toString();
    return text.size() <= longest ? text : text.substr(0, text.rfind(',', longest)) + ",...";
}

} // namespace

void Job::note(const event::Ready& ready) {
    *this = {};
    all = running = settings.focus = ready.ranks;
    size = ready.size;
    hosts = ready.hosts;
}

void Job::note(const event::Running& moved) {
    running |= moved.ranks;
    resumed |= moved.ranks;
    stopped -= moved.ranks;
    arrived -= moved.ranks;
    removeRanks(stops, moved.ranks);
}

void Job::note(const event::Exited& exited) {
    exitCode = exitCode != 0 ? exitCode : statusOf(exited.exit);
    leaving_.push_back({exited.ranks, formatExit(exited.exit)});
}

bool Job::settle() {
    if (arriving_.empty() && leaving_.empty()) {
        return false;
    }
    const auto came = ranksOf(arriving_);
    const auto left = ranksOf(leaving_);
    removeRanks(stops, came);
    std::ranges::move(std::exchange(arriving_, {}), std::back_inserter(stops));
    removeRanks(stops, left);
    Merger<std::string> merger;
    merger.add(std::move(ended));
    merger.add(std::exchange(leaving_, {}));
    ended = merger.take();
    running -= came | left;
    continuing -= came | left;
    stopped = (stopped | came) - left;
    arrived = (arrived | came) - left;
    return true;
}

Result<Rank> Job::liveRank(int thread) const {
    if (thread < 1 || !all.contains(Rank{thread - 1})) {
        return fail(fmt::format("There is no thread {}. A thread's id is its rank plus 1.", thread));
    }
    const Rank rank{thread - 1};
    if (!live().contains(rank)) {
        return fail(fmt::format("Rank {} has ended.", rank.value));
    }
    return rank;
}

std::string Job::hostOf(Rank rank) const {
    const auto* host = groupOf(hosts, rank);
    return host != nullptr ? host->value.value.value_or("") : "";
}

std::vector<Thread> Job::threads(int limit, const RankSet& chosen, const RankSet& shown) const {
    const auto name = [&](Rank rank) {
        const auto host = hostOf(rank);
        return fmt::format("rank {}{}", rank.value, host.empty() ? "" : " on " + host);
    };
    std::vector<Thread> threads;
    const auto alone = live().size() <= limit ? live() : live() & chosen;
    for (const Rank rank : alone.list()) {
        threads.push_back({threadOf(rank), name(rank)});
    }
    Merger<std::optional<Stop>> merger;
    merger.add(running - alone, std::nullopt);
    for (const auto& [ranks, stop] : stops) {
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
        const auto known = ranks & shown;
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
