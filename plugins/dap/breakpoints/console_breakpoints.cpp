#include "dap/breakpoints/console_breakpoints.hpp"

namespace rankdbg::dap {

void ConsoleBreakpoints::follow(const std::vector<BreakpointInfo>& inSession) {
    for (const auto& entry : BreakpointTable::Entries(table_.entries())) {
        if (entry->fromConsole &&
            std::ranges::none_of(inSession, [&](const auto& info) { return info.number == entry->number; })) {
            editor_.tell("breakpoint", news::BreakpointChanged{entry->state, "removed"});
            table_.remove(entry);
        }
    }
    for (const auto& info : inSession) {
        if (shown && info.kind == BreakpointKind::Breakpoint && table_.find(info.number) == nullptr) {
            adopt(info);
        }
    }
}

void ConsoleBreakpoints::adopt(const BreakpointInfo& info) {
    const auto set = std::ranges::find_if(
        info.groups, [](const auto& group) { return group.value && group.value->place.line.has_value(); });
    const auto source = set != info.groups.end() ? sources_.of(set->value->place) : std::nullopt;
    if (!source) {
        return;
    }
    BreakpointTable::Entry entry{.list = {BreakpointList::Of::Lines, *source},
                                 .wanted = {editor_.lineOut(*set->value->place.line)},
                                 .number = info.number,
                                 .fromConsole = true};
    // Editors hold one breakpoint a line, and nvim-dap would put this one in the other's place.
    if (std::ranges::any_of(table_.entries(), [&](const auto& other) {
            return other->list.isSame(entry.list) &&
                   (other->wanted.line == entry.wanted.line || other->state.line == entry.wanted.line);
        })) {
        return;
    }
    const auto added = table_.add(std::move(entry));
    table_.update(*added, info);
    auto announced = added->told = added->state;
    announced.source = source;
    announced.line = added->wanted.line;
    editor_.tell("breakpoint", news::BreakpointChanged{announced, "new"});
}

} // namespace rankdbg::dap
