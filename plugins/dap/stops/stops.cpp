#include "dap/stops/stops.hpp"

#include "present/format.hpp"
#include "present/format_data.hpp"

#include <fmt/core.h>

namespace rankdbg::dap {
namespace {

const char* filterOf(const Stop& stop) {
    if (!stop.cause) {
        return "signal";
    }
    if (stop.cause == "MPI_Abort" || stop.cause == "mpi-error") {
        return "mpi";
    }
    if (stop.cause == "runtime-error" || stop.cause == "error-stop") {
        return "fortran";
    }
    return stop.cause == "exit" ? "exit" : "abort";
}

// Of the ranks that stop together, the editor is shown one with the highest.
int interestOf(const Stop& stop) {
    return stop.failure()                      ? 3
           : stop.breakpoint || stop.requested ? 2
           : stop.reason == StopReason::Step   ? 1
                                               : 0;
}

} // namespace

const std::vector<Filter>& exceptionFilters() {
    static const std::vector<Filter> filters = {
        {"signal", "Fatal signals", "SIGSEGV, SIGBUS, floating-point traps and the like"},
        {"abort", "Aborts", "abort, failed assertions, uncaught C++ exceptions and sanitizer reports"},
        {"mpi", "MPI errors", "MPI_Abort and fatal MPI errors"},
        {"fortran", "Fortran run-time errors", "Bounds, allocation and I/O errors, and error stop"},
        {"exit", "Early exits", "A non-zero exit before MPI_Finalize"},
        {"deadlock", "Deadlocks", "Pause every rank when a deadlock is proved"},
        {"throw", "C++ throw", "Every C++ exception, where it is thrown", false}};
    return filters;
}

Stops::Stops(Link& link, Editor& editor, Job& job, const Breakpoints& breakpoints)
    : link_(link), editor_(editor), job_(job), breakpoints_(breakpoints) {
    for (const auto& filter : exceptionFilters()) {
        if (filter.byDefault) {
            filters.emplace(filter.filter);
        }
    }
}

void Stops::announce() {
    passUnwantedFailures();
    announceMoves();
    const auto rank = rankToShow();
    // Ranks that end a step late must not pull the user away from the one on show.
    const bool keepView =
        rank && !turning_ && !deadlock_ && (toldStopped_ & job_.stopped).contains(job_.current) &&
        !job_.arrived.contains(job_.current) && !owed_ && interestOf(groupOf(job_.stops, *rank)->value) < 2;
    job_.current = rank && !keepView ? *rank : job_.current;
    announceThreads();
    if (rank) {
        announceStop(keepView && !(eachThread && shown_.contains(*rank)) ? job_.current : *rank, keepView);
    } else if (!stale_.empty() && editor_.abilities.supportsInvalidatedEvent) {
        editor_.tell("invalidated", news::Invalidated{{stale_.begin(), stale_.end()}});
    }
    stale_.clear();
    turning_ = false;
    job_.arrived = {};
}

void Stops::clear() {
    job_.resumed = toldStopped_;
    announceMoves();
    announceThreads();
    owed_ = pausing_ = turning_ = false;
}

// The session stops at every failure. One that the user does not want runs on, with the ranks that it
// stopped.
void Stops::passUnwantedFailures() {
    RankSet unwanted;
    RankSet interrupted;
    bool wanted = pausing_;
    for (const auto& [ranks, stop] : job_.stops) {
        const auto fresh = ranks & job_.arrived;
        if (!fresh.empty() && stop.failure() && !filters.contains(filterOf(stop))) {
            editor_.say(fmt::format("[{}] {}", fresh.toString(), formatStop(stop)), "stderr");
            unwanted |= fresh;
        } else if (!fresh.empty()) {
            interrupted |= stop.reason == StopReason::Interrupt ? fresh : RankSet();
            wanted = wanted || interestOf(stop) >= 2;
        }
    }
    if (!unwanted.empty()) {
        unwanted |= wanted ? RankSet() : interrupted;
        continueUntold(unwanted);
    }
}

// For ranks whose stop the editor has not heard of, and now never will.
void Stops::continueUntold(const RankSet& ranks) {
    link_.ask(command::Resume{.background = true}, ranks);
    job_.note(event::Running{ranks});
    job_.continuing |= ranks;
}

void Stops::announceMoves() {
    const auto moved = std::exchange(job_.resumed, {}) & toldStopped_;
    if (moved.empty()) {
        return;
    }
    toldStopped_ -= moved;
    owed_ = true;
    deadlock_.reset();
    if (toldStopped_.empty()) {
        editor_.tell("continued", news::Continued{threadOf(followed_.value_or(moved.front())), true});
    } else {
        for (const Rank rank : (moved & shown_).list()) {
            editor_.tell("continued", news::Continued{threadOf(rank), false});
        }
    }
    if (followed_ && moved.contains(*followed_)) {
        followed_.reset();
    }
}

void Stops::announceThreads() {
    const auto& focus = job_.settings.focus;
    const auto before = std::exchange(shown_, {});
    threads_ =
        job_.threads(threadLimit, focus.size() <= threadLimit ? alwaysShown | focus : alwaysShown, before);
    for (const auto& thread : threads_) {
        shown_ |= RankSet(Rank{thread.id - 1});
    }
    for (const Rank rank : (shown_ - before).list()) {
        editor_.tell("thread", news::Thread{"started", threadOf(rank)});
    }
    for (const Rank rank : (before - shown_).list()) {
        editor_.tell("thread", news::Thread{"exited", threadOf(rank)});
    }
    toldStopped_ = toldStopped_ & job_.stopped;
    if (followed_ && !shown_.contains(*followed_)) {
        followed_.reset();
    }
}

std::optional<Rank> Stops::rankToShow() const {
    RankSet candidates;
    if (!job_.arrived.empty()) {
        int most = 0;
        for (const auto& [ranks, stop] : job_.stops) {
            if (const auto fresh = ranks & job_.arrived; !fresh.empty() && interestOf(stop) >= most) {
                candidates =
                    std::exchange(most, interestOf(stop)) == interestOf(stop) ? candidates | fresh : fresh;
            }
        }
    } else if (turning_ || (owed_ && job_.running.empty())) { // as when the ranks that moved have exited
        candidates = job_.stopped;
    }
    if (candidates.intersects(job_.settings.focus) && (turning_ || !candidates.contains(job_.current))) {
        candidates = candidates & job_.settings.focus;
    }
    if (candidates.empty()) {
        return std::nullopt;
    }
    return candidates.contains(job_.current) ? job_.current : candidates.front();
}

void Stops::announceStop(Rank rank, bool keepView) {
    for (const auto& [ranks, stop] : job_.stops) {
        if (ranks.intersects(job_.arrived) &&
            (stop.failure() || stop.requested || (stop.note && ranks.contains(rank)))) {
            editor_.say(fmt::format("[{}] {}", ranks.toString(), formatStop(stop)),
                        stop.failure() ? "stderr" : "console");
        }
    }
    // nvim-dap answers a second stop with `continue`, and dap-mode does not turn to its thread.
    if (followed_ && !eachThread) {
        editor_.tell("continued", news::Continued{threadOf(*followed_), false});
    }
    auto stopped = eventFor(rank);
    stopped.preserveFocusHint = keepView && eachThread;
    editor_.tell("stopped", stopped);
    // VS Code shows a thread as running until it is told otherwise.
    if (eachThread && !stopped.allThreadsStopped) {
        const auto untold = (job_.stopped & shown_) - RankSet(rank) -
                            (job_.live().size() <= threadLimit ? toldStopped_ : RankSet());
        for (const Rank other : untold.list()) {
            stopped = eventFor(other);
            stopped.preserveFocusHint = true;
            editor_.tell("stopped", stopped);
        }
    }
    toldStopped_ = job_.stopped;
    followed_ = rank;
    owed_ = false;
    pausing_ = pausing_ && !job_.running.empty();
}

news::Stopped Stops::eventFor(Rank rank) const {
    const Stop& stop = groupOf(job_.stops, rank)->value;
    news::Stopped stopped{"pause", threadOf(rank), job_.running.empty()};
    const auto* entry = breakpoints_.find(stop.breakpoint);
    if (const auto failure = exception(rank)) {
        stopped.reason = "exception";
        stopped.description = failure->exceptionId;
        stopped.text = failure->description;
    } else if (stop.breakpoint) {
        const bool function = entry != nullptr && entry->list.kind == BreakpointList::Of::Functions;
        stopped.reason = stop.reason == StopReason::Watchpoint ? "data breakpoint"
                         : function                            ? "function breakpoint"
                                                               : "breakpoint";
        stopped.text = stop.note;
    } else if (stop.requested) {
        stopped.description = stop.signal;
    } else if (stop.reason != StopReason::Interrupt) {
        stopped.reason = stop.reason == StopReason::Start ? "entry" : "step";
    } else {
        stopped.description = "Paused"; // or VS Code says "Paused on pause"
    }
    if (entry != nullptr) {
        stopped.hitBreakpointIds.emplace(1, *entry->state.id);
    }
    return stopped;
}

Result<body::ExceptionInfo> Stops::exception(Rank rank) const {
    const auto* group = groupOf(job_.stops, rank);
    if (group != nullptr && (group->value.failure() || group->value.reason == StopReason::Catch)) {
        const Stop& stop = group->value;
        return body::ExceptionInfo{stop.failure() ? formatCause(stop.cause, stop.signal, stop.code)
                                                  : "Catchpoint",
                                   fmt::format("On {}: {}", group->ranks.describe(), formatStop(stop))};
    }
    if (group != nullptr && deadlock_) {
        return body::ExceptionInfo{"Deadlock", deadlock_->text};
    }
    return fail(fmt::format("Rank {} is not stopped at a failure.", rank.value));
}

void Stops::pause(const RankSet& ranks) {
    if (ranks.intersects(job_.running)) {
        pausing_ = true;
        job_.continuing -= ranks;
        link_.ask(command::Interrupt{.background = true}, ranks & job_.running);
    }
}

Task<RankSet> Stops::hold() {
    const auto ranks = job_.continuing;
    if (!ranks.empty()) {
        auto interrupting = link_.ask(command::Interrupt(), ranks);
        co_await interrupting;
    }
    co_return ranks;
}

void Stops::release(const RankSet& held) {
    RankSet interrupted;
    for (const auto& [ranks, stop] : job_.stops) {
        if (ranks.intersects(job_.arrived) && interestOf(stop) >= 2 &&
            breakpoints_.stopModeOf(stop.breakpoint) == StopMode::All) {
            return; // that would have stopped them too
        }
        interrupted |= stop.reason == StopReason::Interrupt ? ranks & held : RankSet();
    }
    if (!interrupted.empty() && !deadlock_) {
        continueUntold(interrupted);
    }
}

void Stops::deadlocked(const event::Diagnosis& diagnosis) {
    if (filters.contains("deadlock") && !job_.running.empty()) {
        deadlock_ = diagnosis;
        pause(job_.all);
    }
}

void Stops::focusChanged() {
    const auto& focus = job_.settings.focus;
    // Above the limit the focus also decides which threads there are.
    turning_ =
        focus.intersects(job_.stopped) && (!focus.contains(job_.current) || job_.live().size() > threadLimit);
    invalidate("variables");
}

} // namespace rankdbg::dap
