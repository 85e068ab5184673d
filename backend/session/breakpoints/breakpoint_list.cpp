#include "session/breakpoints/breakpoint_list.hpp"

#include <fmt/core.h>

namespace rankdbg::session {
namespace {

Answers<BreakpointPlace> withoutHits(Answers<BreakpointPlace> groups) {
    Merger<Result<BreakpointPlace>> merger;
    for (auto& [ranks, where] : groups) {
        if (where) {
            where->hits.reset();
            where->ignore.reset();
        }
        merger.add(ranks, std::move(where));
    }
    return merger.take();
}

bool isPending(const Group<Result<BreakpointPlace>>& group) {
    return group.value && group.value->pending == true;
}

} // namespace

// Also to the ranks that had it until now, so that their GDBs hear of the change.
Task<BreakpointList::Added> BreakpointList::send(BreakpointInfo breakpoint, AskOptions options) {
    // So a breakpoint that was set without a job can be kept with a condition that is still to be corrected.
    if (!breakpoint.enabled && breakpoint.kind != BreakpointKind::Watchpoint) {
        breakpoint.condition.reset();
    }
    const wire::query::SetBreakpoint query{breakpoint.number,
                                           {breakpoint.location, breakpoint.condition, breakpoint.ranks,
                                            breakpoint.enabled, breakpoint.temporary, breakpoint.kind,
                                            breakpoint.expressions, breakpoint.access}};
    const auto ranks = breakpoint.ranks | ranksOf(breakpoint.groups);
    const auto findings = co_await nodes_.ask(ranks, query, options);
    Added sent;
    Merger<Result<BreakpointPlace>> places;
    for (const auto& [those, set] : findings.groups) {
        places.add(those, set.map([](const wire::answer::BreakpointSet& one) { return one.where; }));
        sent.whyPending = set && !sent.whyPending ? set->whyPending : sent.whyPending;
    }
    sent.groups = places.take();
    co_return sent;
}

Task<BreakpointList::Added> BreakpointList::add(BreakpointInfo breakpoint, AskOptions options) {
    const auto number = breakpoint.number = BreakpointId{next_++};
    breakpoints_[number] = breakpoint; // a running rank may hit it before the others have answered
    auto added = co_await send(breakpoint, options);
    for (auto& group : added.groups) {
        // The file is known, so no library will bring the line.
        if (isPending(group) && added.whyPending && added.whyPending->kind == ErrorKind::NoLine) {
            group.value = fail(ErrorKind::NoLine, added.whyPending->message +
                                                      " Choose a line with code; `list` shows the source.");
        }
    }
    const auto failed = breakpoint.ranks - answeredIn(added.groups);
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
    ignores_.erase(number);
    nodes_.tell(table_.all(), wire::query::RemoveBreakpoint{number});
}

Result<std::vector<BreakpointId>> BreakpointList::check(std::vector<BreakpointId> numbers) const {
    for (const auto number : numbers) {
        if (!breakpoints_.contains(number)) {
            return fail(
                ErrorKind::NotFound,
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
        auto sent = send(found->second, nodes_.background());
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
    Result<> outcome;
    for (const auto number : *checked) {
        auto found = breakpoints_.find(number);
        if (found == breakpoints_.end()) {
            continue;
        }
        const bool wasEnabled = std::exchange(found->second.enabled, enabled);
        const bool unchecked = enabled && !wasEnabled && found->second.condition;
        const auto sent = co_await send(found->second, nodes_.background());
        auto rejected = errorsIn(sent.groups);
        removeRanks(rejected, table_.all() - table_.live());
        found = breakpoints_.find(number);
        if (unchecked && found != breakpoints_.end() && !rejected.empty() && !anyAnswered(sent.groups)) {
            found->second.enabled = false;
            const auto& error = rejected.front().value;
            outcome = fail(error.kind,
                           fmt::format("Breakpoint {} stays disabled until its condition is changed. {}",
                                       number.value, error.message));
            co_await send(found->second, nodes_.background());
        }
    }
    announce();
    co_return outcome;
}

Task<Groups<Error>> BreakpointList::setCondition(BreakpointId number, std::optional<std::string> condition,
                                                 AskOptions options) {
    const auto old = std::exchange(breakpoints_.at(number).condition, std::move(condition));
    const auto sent = co_await send(breakpoints_.at(number), options);
    auto rejected = errorsIn(sent.groups);
    removeRanks(rejected, table_.all() - table_.live());
    if (const auto found = breakpoints_.find(number); found != breakpoints_.end() && !rejected.empty()) {
        found->second.condition = old;
        co_await send(found->second, nodes_.background());
    }
    announce();
    co_return rejected;
}

Task<> BreakpointList::ignore(command::Ignore ignore, RankSet ranks, AskOptions options) {
    auto& counts = ignores_[ignore.breakpoint];
    removeRanks(counts, ranks);
    counts.push_back({ranks, ignore.count});
    auto& breakpoint = breakpoints_.at(ignore.breakpoint);
    const bool forAll = ignore.count > 0 && (breakpoint.ranks - ranks).empty();
    const auto count = forAll ? std::optional(ignore.count) : std::nullopt;
    if (std::exchange(breakpoint.ignore, count) != count) {
        announce();
    }
    co_await nodes_.ask(ranks, ignore, options);
}

Task<std::vector<BreakpointInfo>> BreakpointList::describe(AskOptions options) {
    auto described = list();
    for (auto& breakpoint : described) {
        const wire::query::DescribeBreakpoint query{breakpoint.number};
        auto groups = (co_await nodes_.ask(breakpoint.ranks, query, options)).groups;
        // GDB forgets a library's sites when its process exits, which does not make them pending.
        for (auto& group : groups) {
            for (const auto& [ranks, known] : breakpoint.groups) {
                if (known && isPending(group) && !group.ranks.intersects(table_.live()) &&
                    ranks.intersects(group.ranks)) {
                    group.value->pending = known->pending;
                    group.value->place = known->place;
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
        auto findings = co_await send(breakpoint, nodes_.background());
        if (const auto found = breakpoints_.find(breakpoint.number); found != breakpoints_.end()) {
            found->second.groups = std::move(findings.groups);
            changed_ = true;
        }
        const auto counts = ignores_[breakpoint.number];
        for (const auto& [ranks, count] : counts) {
            const wire::Query query = command::Ignore{breakpoint.number, count};
            co_await nodes_.tell(ranks, query);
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
        return std::ranges::any_of(entry.second.groups, isPending);
    };
    if (std::ranges::any_of(breakpoints_, pending)) {
        co_await describe(nodes_.background());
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
