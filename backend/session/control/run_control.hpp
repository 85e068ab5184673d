// Resumes and interrupts ranks, and publishes their stops when the stop policy says so.
#pragma once

#include "session/breakpoints/trace_log.hpp"
#include "session/breakpoints/watches.hpp"
#include "session/checks/finding_list.hpp"
#include "session/control/silent_halts.hpp"
#include "session/control/stop_policy.hpp"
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
        std::function<Task<>(Groups<Stop>&)> explainFailures; // adds what only the other ranks can tell
        FindingList& findings;
    };

    RunControl(Parts parts, const Options& options, Emit emit)
        : parts_(std::move(parts)), grace_(options.grace), policy_(grace_), mode_(options.stop),
          emit_(std::move(emit)), timer_(parts_.loop),
          traces_(parts_.loop, parts_.nodes, parts_.table, parts_.breakpoints, emit_) {}

    [[nodiscard]] StopMode stopMode() const { return mode_; }
    void setStopMode(StopMode mode) { mode_ = mode; }

    // Gives an error for each rank that did not start to run.
    Task<Groups<Error>> resume(RankSet ranks, command::Resume how, WaitLimit limit);
    void interrupt(const RankSet& ranks);

    // Halts the running ranks that are in no step, until release(), and names them. No event tells of it.
    RankSet hold();
    Task<> release();
    [[nodiscard]] const Groups<Stop>& held() const { return silent_.halted(); }
    // The ranks that step or have been interrupted.
    [[nodiscard]] const RankSet& aboutToStop() const { return policy_.expected(); }
    [[nodiscard]] bool resuming() const { return resuming_ > 0; }

    // Updates the table. While the job starts, nothing is published until publish() is called.
    void record(wire::up::Changes changes);
    void settle();
    Task<> publish();
    void forget();

    TraceLog& traces() { return traces_; }

    // Whether every stop so far has been published.
    [[nodiscard]] bool settled() const {
        return policy_.state() == StopPolicy::State::Idle && publishing_ == 0;
    }
    // The ranks whose published stop is at a breakpoint or a crash, since they were last resumed.
    [[nodiscard]] const RankSet& hit() const { return hit_; }

private:
    Task<> resumeHeld();
    void announceUnmoved(const RankSet& ranks);

    Parts parts_;
    io::Duration grace_;
    StopPolicy policy_;
    SilentHalts silent_;
    StopMode mode_;
    Emit emit_;
    io::Timer timer_;
    TraceLog traces_;
    Merger<Stop> stopped_; // these three wait to be published
    Merger<Exit> exited_;
    Merger<Label> lost_;
    RankSet hit_;
    int resuming_ = 0;
    int publishing_ = 0;
};

} // namespace rankdbg::session
