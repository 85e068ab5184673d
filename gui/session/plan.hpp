// The breakpoints and watches for ranks that are yet to come. While no rank lives, the plan takes the
// requests that would change them, and the views show it.
#pragma once

#include "client/job.hpp"
#include "client/watch_table.hpp"

namespace rankdbg::gui {

class Plan {
public:
    struct Breakpoint {
        BreakpointId number;
        command::Break wanted;        // with a location, and never a file and line
        std::optional<RankSet> ranks; // absent: all
    };

    Plan() = default;
    // Goes on from what a job has. `allRanks` are those that it had.
    Plan(const std::vector<BreakpointInfo>& breakpoints, const RankSet& allRanks, client::WatchTable watches);

    static bool takes(const Command& command);
    event::CommandResult carryOut(const Request& request, const RankSet& allRanks);
    // From one location to another.
    void move(const std::map<std::string, std::string>& moves);

    [[nodiscard]] const std::vector<Breakpoint>& breakpoints() const { return breakpoints_; }
    [[nodiscard]] std::vector<BreakpointInfo> described(const RankSet& allRanks) const;
    [[nodiscard]] const client::WatchTable& watches() const { return watches_; }

private:
    Result<> addBreakpoint(command::Break wanted, const std::string& ranks);
    void addWatch(const command::Display& wanted);

    std::vector<Breakpoint> breakpoints_;
    client::WatchTable watches_; // with the last values of those that the job had
    int lastBreakpoint_ = 0;
};

} // namespace rankdbg::gui
