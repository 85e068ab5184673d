#include "dap/breakpoints/breakpoint_table.hpp"

#include "base/text.hpp"
#include "client/breakpoints.hpp"

#include <fmt/core.h>

namespace rankdbg::dap {

std::shared_ptr<BreakpointTable::Entry> BreakpointTable::add(Entry entry) {
    entry.state.id = ++lastId_;
    return entries_.emplace_back(std::make_shared<Entry>(std::move(entry)));
}

void BreakpointTable::update(Entry& entry, const BreakpointInfo& info) {
    const auto* set = client::firstPlaceOf(info);
    if (!info.enabled) {
        entry.setUnverified("failed", "It was disabled in the debug console.");
    } else if (set != nullptr || entry.list.kind == BreakpointList::Of::Throws) {
        entry.state = {entry.state.id, true};
        if (entry.fromConsole) {
            entry.state.message =
                fmt::format("Breakpoint {} of the debug console, for {}{}", info.number.value,
                            info.ranks.describe(), info.condition ? " if " + *info.condition : "");
        }
        if (entry.list.kind == BreakpointList::Of::Lines && set->place.line) {
            const Place& place = set->place;
            entry.state.line = editor_.lineOut(*place.line);
            if (const auto& path = entry.list.source.path;
                place.path && path && baseName(*path) == place.file) {
                sources_.learn(*place.path, *path);
            }
        }
    } else if (entry.state.reason != "pending") {
        entry.setUnverified("pending", "No loaded code has that place.");
    }
}

void BreakpointTable::update(const std::vector<BreakpointInfo>& inSession) {
    for (const auto& entry : entries_) {
        if (!entry->number) {
            continue;
        }
        if (const auto info = std::ranges::find(inSession, *entry->number, &BreakpointInfo::number);
            info != inSession.end()) {
            update(*entry, *info);
        } else if (!entry->hits.once && !entry->fromConsole) {
            entry->number.reset();
            entry->setUnverified("failed", "It was deleted in the debug console.");
        }
    }
}

void BreakpointTable::announce() {

    for (const auto& entry : entries_) {
        if (std::exchange(entry->told, entry->state) != entry->state) {
            editor_.tell("breakpoint", news::BreakpointChanged{entry->state});
        }
    }
}

const BreakpointTable::Entry* BreakpointTable::find(std::optional<BreakpointId> number) const {
    const auto found =
        std::ranges::find_if(entries_, [&](const auto& entry) { return entry->number == number; });
    return !number || found == entries_.end() ? nullptr : found->get();
}

} // namespace rankdbg::dap
