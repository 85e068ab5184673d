// Keeps track of running ranks that are halted for a snapshot. No client hears of those halts, and the rank
// table keeps the ranks as running, so a command that waits for them goes on waiting.
#pragma once

#include "api/stops.hpp"
#include "base/groups.hpp"

namespace rankdbg::session {

class SilentHalts {
public:
    // These ranks have been asked to halt.
    void begin(const RankSet& ranks);
    // Takes the stops that begin() caused out of those that have arrived.
    void intercept(Groups<Stop>& stops);
    void end() { looking_ = false; }
    // After end(): the halted ranks, to be resumed. Those that halt too late come with a later call.
    RankSet takeFinished();
    // Somebody wants these ranks stopped in earnest. Gives the stops that their agents will not report again.
    Groups<Stop> handOver(const RankSet& ranks);

    [[nodiscard]] const Groups<Stop>& halted() const { return halted_; }

private:
    RankSet asked_;
    Groups<Stop> halted_;
    bool looking_ = false;
};

} // namespace rankdbg::session
