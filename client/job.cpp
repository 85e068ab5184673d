#include "client/job.hpp"

namespace rankdbg::client {

void Job::apply(const Event& event) {
    std::visit(Overloaded{
                   [&](const event::Job& news) { allocation = news; },
                   [&](const event::Progress& news) { progress = news; },
                   [&](const event::Ready& ready) {
                       ranks = focus = ready.ranks;
                       worldSize = ready.size;
                       hosts = ready.hosts;
                       statuses.clear();
                       states_ = {};
                       assign(ranks, {});
                   },
                   [&](const event::Running& news) {
                       assign(news.ranks, {.state = RankState::Running});
                       ++resumes;
                   },
                   [&](const event::Stopped& news) {
                       assign(news.ranks, {.state = RankState::Stopped, .stop = news.stop});
                   },
                   [&](const event::Exited& news) {
                       assign(news.ranks, {.state = RankState::Exited, .exit = news.exit});
                   },
                   [&](const event::Lost& news) { assign(news.ranks, {.state = RankState::Lost}); },
                   [&](const event::Settled&) { settled_ = true; },
                   [&](const event::Breakpoints& news) { breakpoints = news.breakpoints; },
                   [&](const event::Settings& settings) {
                       focus = settings.focus;
                       stopMode = settings.stop;
                   },
                   [](const auto&) {},
               },
               event);
}

void Job::restart() {
    auto last = std::exchange(*this, {});
    allocation = std::move(last.allocation);
    breakpoints = std::move(last.breakpoints);
}

Groups<Stop> Job::stops() const {
    Groups<Stop> found;
    for (const auto& [those, status] : statuses) {
        if (status.state == RankState::Stopped) {
            found.push_back({those, status.stop});
        }
    }
    return found;
}

const Group<RunState>* Job::stopOf(Rank rank) const {
    return stopped().contains(rank) ? groupOf(statuses, rank) : nullptr;
}

std::string Job::hostOf(Rank rank) const {
    const auto* host = valueOf(hosts, rank);
    return host != nullptr ? host->value : "";
}

StopMode Job::stopModeOf(std::optional<BreakpointId> breakpoint) const {
    const auto found =
        std::ranges::find_if(breakpoints, [&](const auto& one) { return one.number == breakpoint; });
    return (found != breakpoints.end() ? found->stop : std::nullopt).value_or(stopMode);
}

void Job::assign(const RankSet& changed, RunState status) {
    settled_ = settled_ && status.state == RankState::Running; // no `settled` follows a resume
    auto& wereRunning = states_.at(static_cast<std::size_t>(RankState::Running));
    // Mostly they all ran, and then one subtraction does. Each costs milliseconds on sets that interleave.
    if (auto rest = wereRunning - changed; wereRunning.size() - rest.size() == changed.size()) {
        for (auto& [those, old] : statuses) {
            if (old.state == RankState::Running) {
                those = rest;
            }
        }
        wereRunning = std::move(rest);
    } else {
        // Most groups have nothing to lose, and finding that out copies nothing.
        const auto take = [&](RankSet& from) {
            if (from.intersects(changed)) {
                from -= changed;
            }
        };
        std::ranges::for_each(statuses, take, &Group<RunState>::ranks);
        std::ranges::for_each(states_, take);
    }
    std::erase_if(statuses, [](const auto& group) { return group.ranks.empty(); });
    states_.at(static_cast<std::size_t>(status.state)) |= changed;
    const auto same = std::ranges::find(statuses, status, &Group<RunState>::value);
    if (same != statuses.end()) {
        same->ranks |= changed;
    } else if (!changed.empty()) {
        statuses.push_back({changed, std::move(status)});
    }
}

const RankSet* ranksMovedBy(const Event& event) {
    return std::visit(Overloaded{[](const event::Ready& news) { return &news.ranks; },
                                 [](const event::Running& news) { return &news.ranks; },
                                 [](const event::Stopped& news) { return &news.ranks; },
                                 [](const event::Exited& news) { return &news.ranks; },
                                 [](const event::Lost& news) { return &news.ranks; },
                                 [](const auto&) -> const RankSet* { return nullptr; }},
                      event);
}

} // namespace rankdbg::client
