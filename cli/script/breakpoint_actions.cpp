#include "cli/script/breakpoint_actions.hpp"

#include <fmt/core.h>

namespace rankdbg::cli::script {

Result<> BreakpointActions::attach(std::vector<BreakpointId> numbers, const Action& action) {
    if (numbers.empty() && !lastSet_) {
        return fail(ErrorKind::NotFound,
                    "`commands` has no breakpoint: the last one was not set. Give its number.");
    }
    if (numbers.empty()) {
        numbers.push_back(*lastSet_);
    }
    for (const auto number : numbers) {
        const auto found = std::ranges::find(breakpoints_, number, &BreakpointInfo::number);
        if (found == breakpoints_.end()) {
            return fail(
                ErrorKind::NotFound,
                fmt::format("There is no breakpoint {}. `info breakpoints` lists them.", number.value));
        }
        if (found->kind == BreakpointKind::Trace) {
            return fail(
                ErrorKind::Invalid,
                fmt::format("Trace {} stops no rank, so it can run no commands. Use `break`.", number.value));
        }
        actions_[number] = action;
    }
    return {};
}

void BreakpointActions::noteSet(const event::CommandResult& result) {
    const auto* reply = result.as<reply::Breakpoints>();
    const bool set = result.ok && reply != nullptr && reply->breakpoints && !reply->breakpoints->empty();
    lastSet_ = set ? std::optional(reply->breakpoints->back().number) : std::nullopt;
}

void BreakpointActions::observe(const Event& event) {
    if (const auto* list = std::get_if<event::Breakpoints>(&event)) {
        breakpoints_ = list->breakpoints;
    } else if (const auto* running = std::get_if<event::Running>(&event)) {
        for (auto& [number, ranks] : arrivals_.hits) {
            ranks -= running->ranks;
        }
        std::erase_if(arrivals_.hits, [](const auto& hit) { return hit.second.empty(); });
        arrivals_.interrupted -= running->ranks;
    } else if (const auto* stopped = std::get_if<event::Stopped>(&event)) {
        if (stopped->stop.failure()) {
            arrivals_.crashed = true;
        } else if (stopped->stop.breakpoint) {
            for (const auto number : stopped->stop.breakpoints()) {
                arrivals_.hits[number] |= stopped->ranks;
            }
        } else if (stopped->stop.reason == StopReason::Interrupt) {
            arrivals_.interrupted |= stopped->ranks;
        }
    }
}

BreakpointActions::Action BreakpointActions::of(BreakpointId number) const {
    const auto found = actions_.find(number);
    return found != actions_.end() ? found->second : Action();
}

std::vector<Script> BreakpointActions::bodies() const {
    std::vector<Script> all;
    all.reserve(breakpoints_.size());
    for (const auto& breakpoint : breakpoints_) {
        all.push_back(of(breakpoint.number).body);
    }
    return all;
}

} // namespace rankdbg::cli::script
