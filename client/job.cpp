#include "gui/client/job_picture.hpp"

#include "base/text.hpp"

namespace rankdbg::gui {
namespace {

// A crash matters more than a breakpoint, and that more than the interrupts that all-stop adds to it.
int weightOf(StopReason reason) {
    switch (reason) {
    case StopReason::Interrupt:
        return 1;
    case StopReason::Start:
    case StopReason::Step:
        return 2;
    case StopReason::Breakpoint:
        return 3;
    default:
        return 4;
    }
}

} // namespace

bool JobPicture::apply(const Event& event) {
    bool moved = false;
    std::visit(Overloaded{
                   [&](const event::Job& news) { job = news; },
                   [&](const event::Progress& news) { progress = news; },
                   [&](const event::Ready& ready) {
                       ranks = focus = ready.ranks;
                       hosts = ready.hosts;
                       statuses.clear();
                       states_ = {};
                       assign(ranks, {});
                   },
                   [&](const event::Running& running) {
                       assign(running.ranks, {.state = RankState::Running});
                       followedWeight_ = 0;
                       ++resumes;
                   },
                   [&](const event::Stopped& stopped) { moved = noteStop(stopped); },
                   [&](const event::Exited& exited) {
                       assign(exited.ranks, {.state = RankState::Exited, .exit = exited.exit});
                   },
                   [&](const event::Lost& lost) { assign(lost.ranks, {.state = RankState::Lost}); },
                   [&](const event::Breakpoints& news) { breakpoints = news.breakpoints; },
                   [&](const event::Settings& settings) { moved = noteSettings(settings); },
                   [](const auto&) {},
               },
               event);
    return moved;
}

RankSet JobPicture::inspected() const {
    constexpr int mostCompared = 256;
    const auto wanted =
        (focus.size() <= mostCompared ? focus : RankSet()) | (current ? RankSet(*current) : RankSet());
    return wanted & inState(RankState::Stopped);
}

const Group<RankStatus>* JobPicture::currentStop() const {
    for (const auto& group : statuses) {
        if (current && group.value.state == RankState::Stopped && group.ranks.contains(*current)) {
            return &group;
        }
    }
    return nullptr;
}

void JobPicture::assign(const RankSet& changed, RankStatus status) {
    auto& running = states_.at(static_cast<std::size_t>(RankState::Running));
    // Mostly they all ran, and then one subtraction does. Each costs milliseconds on sets that interleave.
    if (auto rest = running - changed; running.size() - rest.size() == changed.size()) {
        for (auto& [those, old] : statuses) {
            if (old.state == RankState::Running) {
                those = rest;
            }
        }
        running = std::move(rest);
    } else {
        // Most groups have nothing to lose, and finding that out copies nothing.
        const auto take = [&](RankSet& from) {
            if (from.intersects(changed)) {
                from -= changed;
            }
        };
        std::ranges::for_each(statuses, take, &Group<RankStatus>::ranks);
        std::ranges::for_each(states_, take);
    }
    std::erase_if(statuses, [](const auto& group) { return group.ranks.empty(); });
    states_.at(static_cast<std::size_t>(status.state)) |= changed;
    const auto same = std::ranges::find(statuses, status, &Group<RankStatus>::value);
    if (same != statuses.end()) {
        same->ranks |= changed;
    } else if (!changed.empty()) {
        statuses.push_back({changed, std::move(status)});
    }
}

bool JobPicture::noteStop(const event::Stopped& stopped) {
    assign(stopped.ranks, {.state = RankState::Stopped, .stop = stopped.stop});
    const int weight = weightOf(stopped.stop.reason);
    // Late arrivals of the same kind must not pull the source away from under the reader.
    if (stopped.ranks.empty() || weight <= followedWeight_) {
        return false;
    }
    followedWeight_ = weight;
    if (!current || !stopped.ranks.contains(*current)) {
        const auto focused = stopped.ranks & focus;
        current = (focused.empty() ? stopped.ranks : focused).front();
    }
    return true;
}

bool JobPicture::noteSettings(const event::Settings& settings) {
    stopMode = settings.stop;
    if (std::exchange(focus, settings.focus) == settings.focus) {
        return false;
    }
    const auto stopped = focus & inState(RankState::Stopped);
    const auto& candidates = stopped.empty() ? focus : stopped;
    if (candidates.empty()) {
        return false;
    }
    if (!current || !candidates.contains(*current)) {
        current = candidates.front();
    }
    return true;
}

std::vector<Place> placesOf(const BreakpointInfo& breakpoint) {
    std::vector<Place> places;
    if (breakpoint.kind != BreakpointKind::Breakpoint && breakpoint.kind != BreakpointKind::Trace) {
        return places;
    }
    for (const auto& group : breakpoint.groups) {
        if (group.value.place.path && group.value.place.line &&
            std::ranges::count(places, group.value.place) == 0) {
            places.push_back(group.value.place);
        }
    }
    const auto colon = breakpoint.location.rfind(':');
    if (places.empty() && colon != std::string::npos) {
        const auto path = breakpoint.location.substr(0, colon);
        if (const auto line = parseInt(std::string_view(breakpoint.location).substr(colon + 1))) {
            places.push_back({.file = std::string(baseName(path)), .line = line, .path = path});
        }
    }
    return places;
}

bool isPending(const BreakpointInfo& breakpoint) {
    return !breakpoint.groups.empty() && std::ranges::all_of(breakpoint.groups, [](const auto& group) {
        return group.value.pending.value_or(false);
    });
}

Request requestFor(const BreakpointInfo& breakpoint, const RankSet& allRanks) {
    return {command::Break{.location = breakpoint.location,
                           .condition = breakpoint.condition,
                           .stop = breakpoint.stop,
                           .temporary = breakpoint.temporary,
                           .kind = breakpoint.kind,
                           .expressions = breakpoint.expressions},
            breakpoint.ranks == allRanks ? "all" : breakpoint.ranks.toString()};
}

} // namespace rankdbg::gui
