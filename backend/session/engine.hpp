// The parts of a session, wired together, and its phases from the first launch to the end.
#pragma once

#include "io/process_facts.hpp"
#include "session/control/rank_names.hpp"
#include "session/control/run_control.hpp"
#include "session/hangs/hang_watch.hpp"
#include "session/launch/attachment.hpp"
#include "session/launch/job.hpp"
#include "session/launch/startup.hpp"
#include "session/output/input_feed.hpp"
#include "session/output/output_mixer.hpp"
#include "session/sources/program_browser.hpp"

namespace rankdbg::session {

enum class Phase { Starting, Ready, Failed, Closing };

class Engine {
public:
    Engine(io::Loop& loop, Options options, Emit emit);

    void start();
    Task<Result<>> restart(WaitLimit limit);
    // Ends the program, and keeps the job.
    Task<Result<>> kill();
    // Ends the job, or leaves it to the user. False if it may be left behind.
    Task<bool> close(bool detach);
    void announceSettings();
    // Startup calls one of these two.
    void started();
    void failToStart(const std::string& why);

    [[nodiscard]] Phase phase() const { return phase_; }
    [[nodiscard]] bool launcherRuns() const { return !launcherExit_ && !job.over() && nodes.hasSupervisor(); }

    // Whether the program crashed, aborted, exited non-zero or failed a check.
    [[nodiscard]] bool programFailed() const;
    // Whether the scheduler has ended ranks of a submitted job at its time limit.
    [[nodiscard]] bool killedAtLimit() const;

    io::Loop& loop;
    Options options;
    SourceFinder sources;
    ProgramBrowser browser{loop, options, sources};
    const Emit emit;
    Waiter waiter;
    RankTable table;
    RankNames names;
    NodeLinks nodes;
    OutputMixer output;
    BreakpointList breakpoints;
    Watches watches;
    FindingList findings{loop, emit};
    RunControl control;
    Job job;
    std::optional<Attachment> attachment; // instead of the job, for one that we did not start
    HangWatch hangs{*this};
    Groups<Label> hosts;
    std::optional<event::Job> lastJobEvent;
    io::Settings shellLimits;             // as the session inherited them
    std::optional<SourceText> listed;     // where a second `list` goes on
    int lastHistory = 0;                  // the N of the latest $N
    std::string examineFormat = "xw";     // the letter and unit that `x` used last
    std::vector<wire::Query> gdbSettings; // each `skip` and `handle` so far, for the GDBs of the next run
    bool timedOut = false;
    Emit launcherTap; // gets all that the launcher writes, its copies of the ranks' lines too

private:
    void launch();
    void changed(wire::up::Changes changes);
    Task<> launcherEnded(wire::up::LauncherEnded ended);
    void jobOver(const std::string& why);
    Emit presenting(Emit sink);

    Startup startup_{*this};
    InputFeed input_;
    Phase phase_ = Phase::Starting;
    std::optional<Exit> launcherExit_;
    bool launched_ = false;       // what the supervisor says is of this run
    bool launcherKilled_ = false; // by a signal, while ranks lived
    bool toldOfEarlyExit_ = false;
    bool restarted_ = false;
    std::optional<bool> failedBeforeKill_; // the end that `kill` gives the ranks is no failure
};

} // namespace rankdbg::session
