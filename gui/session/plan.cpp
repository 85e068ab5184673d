#include "gui/session/plan.hpp"

#include "base/text.hpp"
#include "client/breakpoints.hpp"
#include "client/results.hpp"
#include "present/breakpoint_script.hpp"
#include "present/format.hpp"

namespace rankdbg::gui {
namespace {

// No numbers means all.
template <class Id>
bool isAmong(const std::vector<Id>& numbers, Id number) {
    return numbers.empty() || std::ranges::count(numbers, number) > 0;
}

} // namespace

Plan::Plan(const std::vector<BreakpointInfo>& breakpoints, const RankSet& allRanks,
           client::WatchTable watches)
    : watches_(std::move(watches)) {
    for (const auto& breakpoint : breakpoints) {
        auto wanted = std::get<command::Break>(client::requestFor(breakpoint, allRanks).command);
        wanted.enabled = breakpoint.enabled;
        const auto places = client::placesOf(breakpoint);
        // Its file may have moved since the build, and the views know it by today's path.
        if (places.size() == 1 && breakpoint.location.find('/') != std::string::npos) {
            wanted.location = locationOf(*places.front().path, *places.front().line);
        }
        if (breakpoint.kind != BreakpointKind::Watchpoint) { // whose memory has gone with the ranks
            breakpoints_.push_back(
                {breakpoint.number, wanted,
                 breakpoint.ranks == allRanks ? std::nullopt : std::optional(breakpoint.ranks)});
        }
        lastBreakpoint_ = std::max(lastBreakpoint_, breakpoint.number.value);
    }
}

bool Plan::takes(const Command& command) {
    const auto* display = std::get_if<command::Display>(&command);
    return client::isAnyOf<command::Break, command::Delete, command::Enable, command::Undisplay>(command) ||
           (display != nullptr && display->expression);
}

Result<> Plan::addBreakpoint(command::Break wanted, const std::string& ranks) {
    const auto set = ranks == "all" ? RankSet() : RankSet::parse(ranks);
    if (!set) {
        return fail("Groups have no ranks while no program runs. Give all, or a set such as 0-3,7.");
    }
    if (wanted.kind == BreakpointKind::Watchpoint) {
        return fail("A watchpoint is on memory, so it needs a stopped rank.");
    }
    if (wanted.file && wanted.line) {
        wanted.location = locationOf(*std::exchange(wanted.file, std::nullopt), *wanted.line);
        wanted.line.reset();
    }
    const bool atPlace = wanted.kind == BreakpointKind::Breakpoint || wanted.kind == BreakpointKind::Trace;
    if (const auto location = wanted.location.value_or("0");
        atPlace && parseInt(location.substr(location.starts_with('+') ? 1 : 0))) {
        return fail("No rank is at a line now. Name a function, or a file and line such as solver.f90:41.");
    }
    breakpoints_.push_back({BreakpointId{++lastBreakpoint_}, std::move(wanted),
                            set->empty() ? std::nullopt : std::optional(*set)});
    return {};
}

void Plan::addWatch(const command::Display& wanted) {
    auto& columns = watches_.columns;
    const auto title = titleOf(event::Watch{.expression = *wanted.expression, .format = wanted.format});
    const auto known =
        std::ranges::find(columns, title, [](const auto& column) { return column->expression; });
    auto column =
        known != columns.end()
            ? **known
            : client::WatchColumn{WatchId{columns.empty() ? 1 : columns.back()->number.value + 1}, title};
    column.request = wanted;
    (known != columns.end() ? *known : columns.emplace_back()) =
        std::make_shared<client::WatchColumn>(std::move(column));
}

event::CommandResult Plan::carryOut(const Request& request, const RankSet& allRanks) {
    event::CommandResult result;
    std::visit(
        Overloaded{[&](const command::Break& wanted) {
                       const auto added = addBreakpoint(wanted, request.ranks.value_or("all"));
                       result =
                           added ? event::CommandResult{.reply =
                                                            reply::Breakpoints{
                                                                .breakpoints =
                                                                    std::vector{described(allRanks).back()}}}
                                 : resultOf(Error{added.error().message, ErrorKind::Invalid});
                   },
                   [&](const command::Delete& which) {
                       std::erase_if(breakpoints_, [&](const Breakpoint& one) {
                           return isAmong(which.breakpoints, one.number);
                       });
                   },
                   [&](const command::Enable& which) {
                       for (auto& one : breakpoints_) {
                           one.wanted.enabled =
                               isAmong(which.breakpoints, one.number) ? which.enabled : one.wanted.enabled;
                       }
                   },
                   [&](const command::Display& wanted) { addWatch(wanted); },
                   [&](const command::Undisplay& which) {
                       std::erase_if(watches_.columns, [&](const auto& column) {
                           return isAmong(which.watches, column->number);
                       });
                   },
                   [](const auto&) {}},
        request.command);
    return result;
}

void Plan::move(const std::map<std::string, std::string>& moves) {
    for (auto& breakpoint : breakpoints_) {
        if (const auto found = moves.find(breakpoint.wanted.location.value_or("")); found != moves.end()) {
            breakpoint.wanted.location = found->second;
        }
    }
}

std::vector<BreakpointInfo> Plan::described(const RankSet& allRanks) const {
    std::vector<BreakpointInfo> all;
    all.reserve(breakpoints_.size());
    for (const auto& [number, wanted, ranks] : breakpoints_) {
        all.push_back({.number = number,
                       .location = wanted.location.value_or(""),
                       .ranks = ranks.value_or(allRanks),
                       .condition = wanted.condition,
                       .stop = wanted.stop,
                       .enabled = wanted.enabled,
                       .temporary = wanted.temporary,
                       .kind = wanted.kind,
                       .expressions = wanted.expressions,
                       .ignore = wanted.ignore});
    }
    return all;
}

} // namespace rankdbg::gui
