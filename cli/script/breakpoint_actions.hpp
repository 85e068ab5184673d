// The `commands` that are attached to breakpoints, and the hits that have not yet run them.
#pragma once

#include "api/events.hpp"
#include "cli/script/script.hpp"

namespace rankdbg::cli::script {

class BreakpointActions {
public:
    struct Action {
        Script body;
        bool scripted = false;
    };
    // What has stopped since the actions last ran.
    struct Arrivals {
        std::map<BreakpointId, RankSet> hits;
        RankSet interrupted;
        bool crashed = false;
    };

    // Without numbers, to the breakpoint that was set last.
    Result<> attach(std::vector<BreakpointId> numbers, const Action& action);
    // For the result of each command that sets breakpoints.
    void noteSet(const event::CommandResult& result);
    void observe(const Event& event);

    Arrivals takeArrivals() { return std::exchange(arrivals_, {}); }
    [[nodiscard]] bool anyHit() const { return !arrivals_.hits.empty(); }
    // An empty one if nothing is attached.
    [[nodiscard]] Action of(BreakpointId number) const;
    // One for each breakpoint, in the order of their numbers.
    [[nodiscard]] std::vector<Script> bodies() const;

private:
    Arrivals arrivals_;
    std::map<BreakpointId, Action> actions_;
    std::vector<BreakpointInfo> breakpoints_;
    std::optional<BreakpointId> lastSet_; // absent if setting it failed
};

} // namespace rankdbg::cli::script
