// Keeps the editor's picture of the threads true: which there are, which run, and why they stopped.
#pragma once

#include "dap/breakpoints.hpp"

#include <set>

namespace rankdbg::dap {

const std::vector<Filter>& exceptionFilters();

class Stops {
public:
    Stops(Link& link, Editor& editor, Job& job, const Breakpoints& breakpoints);

    // Tells the editor what has changed since the last time.
    void announce();
    // Before a restart, when the job has no ranks.
    void clear();

    // The editor has asked to move this rank's thread, so that is the one it follows.
    void following(Rank rank) { followed_ = job_.current = rank; }
    // The editor takes a thread for running once it has asked to move it, even if that fails.
    void expectStop() { owed_ = true; }
    void pause(const RankSet& ranks);
    // Halts the ranks that were continued. If they are released in the same request, the editor never knows.
    Task<RankSet> hold();
    void release(const RankSet& held);
    void deadlocked(const event::Diagnosis& diagnosis);
    // Turns the editor to a rank in focus.
    void focusChanged();
    // What the editor shows of the stopped ranks is out of date.
    void invalidate(const char* area) { stale_.insert(area); }

    [[nodiscard]] const std::vector<Thread>& threads() const { return threads_; }
    [[nodiscard]] Result<body::ExceptionInfo> exception(Rank rank) const;

    std::set<std::string> filters;
    int threadLimit = 0;
    RankSet alwaysShown;
    bool eachThread = false;

private:
    void passUnwantedFailures();
    void continueUntold(const RankSet& ranks);
    void announceMoves();
    void announceThreads();
    void announceStop(Rank rank, bool keepView);
    [[nodiscard]] std::optional<Rank> rankToShow() const;
    [[nodiscard]] news::Stopped eventFor(Rank rank) const;

    Link& link_;
    Editor& editor_;
    Job& job_;
    const Breakpoints& breakpoints_;
    std::vector<Thread> threads_;
    RankSet shown_;
    RankSet toldStopped_;
    std::optional<Rank> followed_; // the editor's one stopped thread, if it has only one
    std::optional<event::Diagnosis> deadlock_;
    std::set<std::string> stale_;
    bool owed_ = false;
    bool pausing_ = false;
    bool turning_ = false;
};

} // namespace rankdbg::dap
