// The user's breakpoints. The agents carry them out; this list is what the user set, and outlives a run.
#pragma once

#include "session/control/rank_table.hpp"
#include "session/nodes/node_links.hpp"
#include "session/options.hpp"

namespace rankdbg::session {

class BreakpointList {
public:
    BreakpointList(NodeLinks& nodes, const RankTable& table, Emit emit)
        : nodes_(nodes), table_(table), emit_(std::move(emit)) {}

    struct Added {
        std::optional<BreakpointInfo> breakpoint; // absent if no rank could take it
        Answers<BreakpointPlace> groups;          // each rank's place, or its error
        std::optional<Error> whyPending;
    };
    Task<Added> add(BreakpointInfo breakpoint, AskOptions options);
    // No numbers means all. With ranks, the others keep the breakpoints.
    Task<Result<>> remove(std::vector<BreakpointId> numbers, std::optional<RankSet> ranks);
    Task<Result<>> enable(std::vector<BreakpointId> numbers, bool enabled);
    // Gives the ranks that reject the condition, with their errors. The old one then stays on every rank.
    Task<Groups<Error>> setCondition(BreakpointId number, std::optional<std::string> condition,
                                     AskOptions options);
    // The ranks of a later run start from the same count.
    Task<> ignore(command::Ignore ignore, RankSet ranks, AskOptions options);
    // Asks the ranks where each is now, and how often they hit it.
    Task<std::vector<BreakpointInfo>> describe(AskOptions options);
    // For ranks that have started anew.
    Task<> install();

    void wasHit(BreakpointId number, const RankSet& ranks);
    // After a stop: tells clients of temporary ones that were used up, and pending ones that were found.
    Task<> update();

    [[nodiscard]] Result<std::vector<BreakpointId>> check(std::vector<BreakpointId> numbers) const;
    [[nodiscard]] std::optional<StopMode> stopModeOf(BreakpointId number) const;
    [[nodiscard]] std::vector<BreakpointId> tracepoints() const;
    [[nodiscard]] std::vector<BreakpointInfo> list() const;
    void announce();

private:
    // The breakpoint of the result is not set.
    Task<Added> send(BreakpointInfo breakpoint, AskOptions options);
    void erase(BreakpointId number);

    NodeLinks& nodes_;
    const RankTable& table_;
    Emit emit_;
    std::map<BreakpointId, BreakpointInfo> breakpoints_;
    std::map<BreakpointId, Groups<int>> ignores_;
    int next_ = 1;
    bool changed_ = false;
};

} // namespace rankdbg::session
