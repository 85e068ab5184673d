#include "client/breakpoints.hpp"

#include "base/text.hpp"

namespace rankdbg::client {

std::vector<Place> placesOf(const BreakpointInfo& breakpoint) {
    std::vector<Place> places;
    if (breakpoint.kind != BreakpointKind::Breakpoint && breakpoint.kind != BreakpointKind::Trace) {
        return places;
    }
    for (const auto& group : breakpoint.groups) {
        if (group.value && group.value->place.path && group.value->place.line &&
            std::ranges::count(places, group.value->place) == 0) {
            places.push_back(group.value->place);
        }
    }
    const auto colon = breakpoint.location.rfind(':');
    if (places.empty() && colon != std::string::npos) {
        const auto path = replaced(breakpoint.location.substr(0, colon), "\"", "");
        if (const auto line = parseInt(std::string_view(breakpoint.location).substr(colon + 1))) {
            places.push_back({.file = std::string(baseName(path)), .line = line, .path = path});
        }
    }
    return places;
}

bool isIn(const Place& place, std::string_view path) {
    return place.path && (place.path == path || (!place.function && path.ends_with('/' + *place.path)));
}

bool isPending(const BreakpointInfo& breakpoint) {
    return !breakpoint.groups.empty() && std::ranges::all_of(breakpoint.groups, [](const auto& group) {
        return group.value && group.value->pending.value_or(false);
    });
}

Request requestFor(const BreakpointInfo& breakpoint, const RankSet& allRanks) {
    return {command::Break{.location = breakpoint.location,
                           .condition = breakpoint.condition,
                           .stop = breakpoint.stop,
                           .temporary = breakpoint.temporary,
                           .kind = breakpoint.kind,
                           .expressions = breakpoint.expressions,
                           .access = breakpoint.access,
                           .ignore = breakpoint.ignore},
            breakpoint.ranks == allRanks ? "all" : breakpoint.ranks.toString()};
}

const BreakpointPlace* firstPlaceOf(const BreakpointInfo& breakpoint) {
    const auto found = std::ranges::find_if(breakpoint.groups, [](const auto& group) {
        return group.value && !group.value->pending.value_or(false);
    });
    return found == breakpoint.groups.end() ? nullptr : &*found->value;
}

const BreakpointInfo* breakpointSetBy(const event::CommandResult& result) {
    const auto* set = result.as<reply::Breakpoints>();
    return set != nullptr && set->breakpoints && !set->breakpoints->empty() ? &set->breakpoints->front()
                                                                            : nullptr;
}

} // namespace rankdbg::client
