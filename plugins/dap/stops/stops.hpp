// Tells the editor which threads run and which have stopped, and lets ranks pass the stops that it does not
// want.
#pragma once

#include "dap/breakpoints/breakpoint_table.hpp"
#include "dap/session/session.hpp"
#include "dap/stops/rank_threads.hpp"

#include <set>

namespace rankdbg::dap {

class Stops {
public:
    Stops(Session& session, EditorChannel& editor, RankThreads& threads, const BreakpointTable& breakpoints);

    void note(const Event& event);
    // With `turn`, a new focus turns the editor to one of its ranks.
    void noteFocus(const RankSet& focus, bool turn);
    // The session announces the stop of a rank that refuses to move again, which is no news.
    void noteUnmoved(const RankSet& ranks) { arrived_ -= ranks; }

    // Tells the editor what has changed since the last time. The job must have settled.
    void announce();
    // Before a restart, when the job has no ranks.
    void clear();

    // The editor has asked to move this rank's thread, so that is the one it follows.
    void following(Rank rank) { followed_ = threads_.current = rank; }
    // The editor takes a thread for running once it has asked to move it, even if that fails.
    void expectStop() { owed_ = true; }
    void pause(const RankSet& ranks);
    // Halts the ranks that were continued. If they are released in the same request, the editor never knows.
    Task<RankSet> hold();
    void release(const RankSet& held);
    // What the editor shows of the stopped ranks is out of date.
    void invalidate(const char* area) { stale_.insert(area); }

    [[nodiscard]] Result<body::ExceptionInfo> exception(Rank rank) const;

    // The other ends of the finding that the rank stands at.
    [[nodiscard]] std::vector<RelatedPlace> relatedTo(Rank rank) const;

    std::set<std::string> filters;
    RankSet
        continuing; // the running ranks that we continued: they have no step to lose, and no pause is coming
    bool eachThread = false;
    bool never = false; // the job runs without debugging, so nothing but a pause stops it

private:
    void passUnwantedFailures();
    void continueUntold(const RankSet& ranks);
    void announceMoves();
    void announceThreads();
    void announceStop(Rank rank, bool keepView);
    [[nodiscard]] std::optional<Rank> rankToShow() const;
    [[nodiscard]] news::Stopped eventFor(Rank rank) const;

    Session& session_;
    EditorChannel& editor_;
    const client::Job& job_;
    RankThreads& threads_;
    const BreakpointTable& breakpoints_;
    RankSet focus_;
    RankSet resumed_; // since the editor was last told
    RankSet arrived_; // likewise
    RankSet toldStopped_;
    std::optional<Rank> followed_; // the editor's one stopped thread, if it has only one
    std::optional<event::Diagnosis> deadlock_;
    std::vector<event::Finding> findings_; // the errors, the latest first
    std::set<std::string> stale_;
    bool owed_ = false;    // the editor waits for a stop
    bool pausing_ = false; // the user has asked for one
    bool turning_ = false; // the editor is to turn to the new focus
};

} // namespace rankdbg::dap
