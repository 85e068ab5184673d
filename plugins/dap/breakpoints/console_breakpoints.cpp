// Shows the breakpoints that commands have set in the editor's margin. From then on they are in its lists, so
// the user can remove or edit them there.

#include "dap/breakpoints.hpp"

namespace rankdbg::dap {

// Only between requests: in one, the session lists the editor's new breakpoint before we know its number.
void Breakpoints::followConsole() {
    std::erase_if(entries_, [&](const auto& entry) {
        const bool gone = entry->fromConsole && std::ranges::none_of(inSession_, [&](const auto& info) {
                              return info.number == entry->number;
                          });
        if (gone) {
            editor_.tell("breakpoint", news::BreakpointChanged{entry->state, "removed"});
        }
        return gone;
    });
    for (const auto& info : inSession_) {
        if (showsConsole && info.kind == BreakpointKind::Breakpoint && find(info.number) == nullptr) {
            adopt(info);
        }
    }
}

void Breakpoints::adopt(const BreakpointInfo& info) {
    const auto set = std::ranges::find_if(
        info.groups, [](const auto& group) { return group.value.place.line.has_value(); });
    const auto source = set != info.groups.end() ? sources_.of(set->value.place) : std::nullopt;
    if (!source) {
        return;
    }
    Entry entry{.list = {BreakpointList::Of::Lines, *source},
                .wanted = {editor_.lineOut(*set->value.place.line)},
                .number = info.number,
                .fromConsole = true};
    // Editors hold one breakpoint a line, and nvim-dap would put this one in the other's place.
    if (std::ranges::any_of(entries_, [&](const auto& other) {
            return other->list.isSame(entry.list) &&
                   (other->wanted.line == entry.wanted.line || other->state.line == entry.wanted.line);
        })) {
        return;
    }
    entry.state.id = ++lastId_;
    update(entry, info);
    auto shown = entry.told = entry.state;
    shown.source = source;
    shown.line = entry.wanted.line;
    editor_.tell("breakpoint", news::BreakpointChanged{shown, "new"});
    entries_.push_back(std::make_shared<Entry>(std::move(entry)));
}

void Breakpoints::sessionEnds() {
    inSession_.clear();
    followConsole();
}

} // namespace rankdbg::dap
