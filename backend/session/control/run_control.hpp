// Resumes ranks and applies the stop policy.
//
// Stops are gathered before they are published, so that ranks that run the same code are reported
// together. Each arrival renews a grace time. When it runs out after an all-stop hit, the ranks that still
// run are interrupted, and all are published as one.
#pragma once

#include "session/breakpoints/trace_log.hpp"
#include "session/breakpoints/watches.hpp"
#include "session/output/output_mixer.hpp"

namespace rankdbg::session {

class RunControl {
public:
    struct Parts {
        io::Loop& loop;
        Waiter& waiter;
        NodeLinks& nodes;
        RankTable& table;
        BreakpointList& breakpoints;
        Watches& watches;
        OutputMixer& output;
    };

    RunControl(Parts parts, const Options& options, Emit emit)
        : parts_(parts), grace_(options.grace), mode_(options.stop), emit_(std::move(emit)),
          timer_(parts.loop), traces_(parts.loop, parts.nodes, parts.table, parts.breakpoints, emit_) {}

    [[nodiscard]] StopMode stopMode() const { return mode_; }
    void setStopMode(StopMode mode) { mode_ = mode; }

    // Gives an error for each rank that did not start to run.
    Task<Answers> resume(RankSet ranks, command::Resume how);
    void interrupt(const RankSet& ranks);

    // Halts the running ranks that are in no step, until release(), and names them. No event tells of it.
    RankSet hold();
    Task<> release();
    [[nodiscard]] const Groups<Stop>& held() const { return held_; }
    [[nodiscard]] const RankSet& awaited() const { return awaited_; }
    [[nodiscard]] bool resuming() const { return resuming_ > 0; }

    // Updates the table. While the job starts, nothing is published until publish() is called.
    void record(wire::up::Changes changes);
    void settle();
    Task<> publish();
    void forget();

    TraceLog& traces() { return traces_; }

    // Whether every stop so far has been published.
    [[nodiscard]] bool settled() const { return !gathering_ && publishing_ == 0; }
    // The ranks whose published stop is at a breakpoint or a crash, since they were last resumed.
    [[nodiscard]] const RankSet& hit() const { return hit_; }

private:
    void graceOver();
    void keepHeld(wire::up::Changes& changes);
    void stopHeld(const RankSet& ranks);

    Parts parts_;
    io::Duration grace_;
    StopMode mode_;
    Emit emit_;
    io::Timer timer_;
    TraceLog traces_;
    Merger<Stop> stopped_;
    Merger<Exit> exited_;
    Merger<Answer> lost_;
    RankSet awaited_; // stepped or interrupted, so about to stop
    RankSet hit_;
    RankSet holding_; // asked to halt by hold()
    Groups<Stop> held_;
    bool looking_ = false;
    int resuming_ = 0;
    std::optional<std::chrono::steady_clock::time_point> gathering_; // since when
    bool anyHit_ = false;
    bool stopAll_ = false;
    bool stoppingAll_ = false;
    int publishing_ = 0;
};

} // namespace rankdbg::session
