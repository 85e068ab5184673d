#include "session/breakpoints/breakpoint_list.hpp"

#include <fmt/core.h>

namespace rankdbg::session {
namespace {

Answers withoutHits(Answers groups) {
    Merger<Answer> merger;
    for (auto& [ranks, answer] : groups) {
        answer.hits.reset();
        merger.add(ranks, std::move(answer));
    }
    return merger.take();
}

} // namespace

// Also to the ranks that had it until now, so that their GDBs hear of the change.
Task<wire::Findings> BreakpointList::send(const BreakpointInfo& breakpoint) {
    return nodes_.ask(breakpoint.ranks | ranksOf(breakpoint.groups),
                      wire::query::SetBreakpoint{breakpoint.number, breakpoint.location, breakpoint.condition,
                                                 breakpoint.ranks, breakpoint.enabled, breakpoint.temporary,
                                                 breakpoint.kind, breakpoint.expressions, breakpoint.access});
}

Task<BreakpointList::Added> BreakpointList::add(BreakpointInfo breakpoint) {
    const auto number = breakpoint.number = BreakpointId{next_++};
    breakpoints_[number] = breakpoint; // a running rank may hit it before the others have answered
    auto findings = co_await send(breakpoint);
    Added added{.groups = findings.groups,
                .whyPending = findings.names.empty() ? "" : findings.names.front()};
    // The file is known, so no library will bring the line.
    const bool noSuchLine = added.whyPending.starts_with("No line ");
    RankSet failed = breakpoint.ranks - ranksOf(added.groups);
    for (auto& [ranks, answer] : added.groups) {
        if (answer.pending && noSuchLine) {
            answer = Answer::failure(added.whyPending + " Choose a line with code; `list` shows the source.");
        }
        failed |= answer.error ? ranks : RankSet();
    }
    breakpoint.groups = added.groups;
    if (failed == breakpoint.ranks) {
        erase(number);
        next_ = number.value;
        co_return added;
    }
    breakpoint.ranks -= failed;
    removeRanks(breakpoint.groups, failed);
    added.breakpoint = breakpoint;
    if (breakpoints_.contains(number)) {
        breakpoints_[number].groups = added.groups;
    }
    if (failed.empty()) {
        announce();
    } else {
        const std::vector numbers = {number};
        co_await remove(numbers, failed);
    }
    co_return added;
}

void BreakpointList::erase(BreakpointId number) {
    breakpoints_.erase(number);
    nodes_.ask(table_.all(), wire::query::RemoveBreakpoint{number});
}

Result<std::vector<BreakpointId>> BreakpointList::check(std::vector<BreakpointId> numbers) const {
    for (const auto number : numbers) {
        if (!breakpoints_.contains(number)) {
            return fail(
                fmt::format("There is no breakpoint {}. `info breakpoints` lists them.", number.value));
        }
    }
    if (numbers.empty()) {
        for (const auto& [number, breakpoint] : breakpoints_) {
            numbers.push_back(number);
        }
    }
    return numbers;
}

Task<Result<>> BreakpointList::remove(std::vector<BreakpointId> numbers, std::optional<RankSet> ranks) {
    const auto checked = check(std::move(numbers));
    if (!checked) {
        co_return fail(checked.error());
    }
    for (const auto number : *checked) {
        const auto found = breakpoints_.find(number);
        if (found == breakpoints_.end()) {
            continue;
        }
        found->second.ranks -= ranks.value_or(found->second.ranks);
        if (found->second.ranks.empty()) {
            erase(number);
            continue;
        }
        auto sent = send(found->second);
        removeRanks(found->second.groups, *ranks);
        co_await sent;
    }
    announce();
    co_return Result<>();
}

Task<Result<>> BreakpointList::enable(std::vector<BreakpointId> numbers, bool enabled) {
    const auto checked = check(std::move(numbers));
    if (!checked) {
        co_return fail(checked.error());
    }
    for (const auto number : *checked) {
        if (const auto found = breakpoints_.find(number); found != breakpoints_.end()) {
            found->second.enabled = enabled;
            co_await send(found->second);
        }
    }
    announce();
    co_return Result<>();
}

Task<Answers> BreakpointList::setCondition(BreakpointId number, std::optional<std::string> condition) {
    const auto old = std::exchange(breakpoints_.at(number).condition, std::move(condition));
    auto rejected = (co_await send(breakpoints_.at(number))).groups;
    std::erase_if(rejected, [](const auto& group) { return !group.value.error; });
    removeRanks(rejected, table_.all() - table_.live());
    if (const auto found = breakpoints_.find(number); found != breakpoints_.end() && !rejected.empty()) {
        found->second.condition = old;
        co_await send(found->second);
    }
    announce();
    co_return rejected;
}

Task<std::vector<BreakpointInfo>> BreakpointList::describe() {
    auto described = list();
    for (auto& breakpoint : described) {
        const wire::Query query = wire::query::DescribeBreakpoint{breakpoint.number};
        auto groups = (co_await nodes_.ask(breakpoint.ranks, query)).groups;
        // GDB forgets a library's sites when its process exits, which does not make them pending.
        for (auto& [ranks, answer] : groups) {
            for (const auto& known : breakpoint.groups) {
                if (answer.pending && !ranks.intersects(table_.live()) && known.ranks.intersects(ranks)) {
                    answer.pending = known.value.pending;
                    answer.place = known.value.place;
                }
            }
        }
        breakpoint.groups = groups.empty() ? breakpoint.groups : groups;
        if (const auto found = breakpoints_.find(breakpoint.number); found != breakpoints_.end()) {
            auto places = withoutHits(breakpoint.groups);
            changed_ = std::exchange(found->second.groups, places) != places || changed_;
        }
    }
    co_return described;
}

Task<> BreakpointList::install() {
    for (const auto& breakpoint : list()) {
        auto findings = co_await send(breakpoint);
        if (const auto found = breakpoints_.find(breakpoint.number); found != breakpoints_.end()) {
            found->second.groups = std::move(findings.groups);
            changed_ = true;
        }
    }
}

void BreakpointList::wasHit(BreakpointId number, const RankSet& ranks) {
    const auto found = breakpoints_.find(number);
    if (found == breakpoints_.end() || !found->second.temporary) {
        return;
    }
    changed_ = true;
    removeRanks(found->second.groups, ranks);
    found->second.ranks -= ranks;
    if (found->second.ranks.empty()) {
        erase(number);
    }
}

Task<> BreakpointList::update() {
    const auto pending = [](const auto& entry) {
        return std::ranges::any_of(entry.second.groups,
                                   [](const auto& group) { return group.value.pending == true; });
    };
    if (std::ranges::any_of(breakpoints_, pending)) {
        co_await describe();
    }
    if (changed_) {
        announce();
    }
}

std::optional<StopMode> BreakpointList::stopModeOf(BreakpointId number) const {
    const auto found = breakpoints_.find(number);
    return found != breakpoints_.end() ? found->second.stop : std::nullopt;
}

std::vector<BreakpointId> BreakpointList::tracepoints() const {
    std::vector<BreakpointId> numbers;
    for (const auto& [number, breakpoint] : breakpoints_) {
        if (breakpoint.kind == BreakpointKind::Trace) {
            numbers.push_back(number);
        }
    }
    return numbers;
}

std::vector<BreakpointInfo> BreakpointList::list() const {
    std::vector<BreakpointInfo> all;
    all.reserve(breakpoints_.size());
    for (const auto& [number, breakpoint] : breakpoints_) {
        all.push_back(breakpoint);
    }
    return all;
}

void BreakpointList::announce() {
    changed_ = false;
    emit_(event::Breakpoints{list()});
}

} // namespace rankdbg::session
