#include "dap/stops/stops.hpp"

#include "client/findings.hpp"
#include "dap/stops/stop_reasons.hpp"
#include "present/format.hpp"

#include <fmt/core.h>

namespace rankdbg::dap {

Stops::Stops(Session& session, EditorChannel& editor, RankThreads& threads,
             const BreakpointTable& breakpoints)
    : session_(session), editor_(editor), job_(session.job()), threads_(threads), breakpoints_(breakpoints) {
    for (const auto& filter : exceptionFilters()) {
        if (filter.byDefault) {
            filters.emplace(filter.filter);
        }
    }
}

void Stops::note(const Event& event) {
    const auto left = [this](const RankSet& ranks) {
        continuing -= ranks;
        arrived_ -= ranks;
    };
    std::visit(Overloaded{[&](const event::Ready& ready) {
                              continuing = resumed_ = arrived_ = {};
                              focus_ = ready.ranks;
                              threads_.current = {};
                              findings_.clear();
                          },
                          [&](const event::Finding& finding) {
                              if (finding.severity == Severity::Error) {
                                  std::erase_if(findings_, [&](const auto& known) {
                                      return known.number == finding.number;
                                  });
                                  findings_.insert(findings_.begin(), finding);
                              }
                          },
                          [&](const event::Running& moved) {
                              resumed_ |= moved.ranks;
                              arrived_ -= moved.ranks;
                          },
                          [&](const event::Stopped& stopped) {
                              continuing -= stopped.ranks;
                              arrived_ |= stopped.ranks;
                          },
                          [&](const event::Exited& exited) { left(exited.ranks); },
                          [&](const event::Lost& lost) { left(lost.ranks); },
                          [&](const event::Diagnosis& diagnosis) {
                              if (diagnosis.verdict == Verdict::Deadlock && filters.contains("deadlock") &&
                                  !never && !job_.running().empty()) {
                                  deadlock_ = diagnosis;
                                  pause(job_.ranks);
                              }
                          },
                          [](const auto&) {}},
               event);
}

void Stops::announce() {
    passUnwantedFailures();
    announceMoves();
    const auto rank = rankToShow();
    // Ranks that end a step late must not pull the user away from the one on show.
    const bool keepView = rank && !turning_ && !deadlock_ &&
                          (toldStopped_ & job_.stopped()).contains(threads_.current) &&
                          !arrived_.contains(threads_.current) && !owed_ &&
                          interestOf(job_.stopOf(*rank)->value.stop) < Interest::Hit;
    threads_.current = rank && !keepView ? *rank : threads_.current;
    announceThreads();
    if (rank) {
        announceStop(keepView && !(eachThread && threads_.shown().contains(*rank)) ? threads_.current : *rank,
                     keepView);
    } else if (!stale_.empty() && editor_.abilities.supportsInvalidatedEvent) {
        editor_.tell("invalidated", news::Invalidated{{stale_.begin(), stale_.end()}});
    }
    stale_.clear();
    turning_ = false;
    arrived_ = {};
}

void Stops::clear() {
    resumed_ = toldStopped_;
    continuing = arrived_ = {};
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
    for (const auto& [ranks, stop] : job_.stops()) {
        const auto fresh = ranks & arrived_;
        if (!fresh.empty() && stop.failure() && (never || !filters.contains(filterOf(stop)))) {
            editor_.say(fmt::format("[{}] {}", fresh.toString(), formatStop(stop)), "stderr");
            unwanted |= fresh;
        } else if (!fresh.empty()) {
            interrupted |= stop.reason == StopReason::Interrupt ? fresh : RankSet();
            wanted = wanted || interestOf(stop) >= Interest::Hit;
        }
    }
    if (!unwanted.empty()) {
        unwanted |= wanted ? RankSet() : interrupted;
        continueUntold(unwanted);
    }
}

// For ranks whose stop the editor has not heard of, and now never will.
void Stops::continueUntold(const RankSet& ranks) {
    session_.client().continueAtOnce(ranks);
    note(event::Running{ranks});
    continuing |= ranks;
}

void Stops::announceMoves() {
    const auto moved = std::exchange(resumed_, {}) & toldStopped_;
    if (moved.empty()) {
        return;
    }
    toldStopped_ -= moved;
    owed_ = true;
    deadlock_.reset();
    if (toldStopped_.empty()) {
        editor_.tell("continued", news::Continued{threadOf(followed_.value_or(moved.front())), true});
    } else {
        for (const Rank rank : (moved & threads_.shown()).list()) {
            editor_.tell("continued", news::Continued{threadOf(rank), false});
        }
    }
    if (followed_ && moved.contains(*followed_)) {
        followed_.reset();
    }
}

void Stops::announceThreads() {
    threads_.announce();
    toldStopped_ = toldStopped_ & job_.stopped();
    if (followed_ && !threads_.shown().contains(*followed_)) {
        followed_.reset();
    }
}

std::optional<Rank> Stops::rankToShow() const {
    RankSet candidates;
    if (!arrived_.empty()) {
        auto most = Interest::Interrupt;
        for (const auto& [ranks, stop] : job_.stops()) {
            if (const auto fresh = ranks & arrived_; !fresh.empty() && interestOf(stop) >= most) {
                candidates =
                    std::exchange(most, interestOf(stop)) == interestOf(stop) ? candidates | fresh : fresh;
            }
        }
    } else if (turning_ || (owed_ && job_.running().empty())) { // as when the ranks that moved have exited
        candidates = job_.stopped();
    }
    if (candidates.intersects(job_.focus) && (turning_ || !candidates.contains(threads_.current))) {
        candidates = candidates & job_.focus;
    }
    if (candidates.empty()) {
        return std::nullopt;
    }
    return candidates.contains(threads_.current) ? threads_.current : candidates.front();
}

void Stops::announceStop(Rank rank, bool keepView) {
    for (const auto& [ranks, stop] : job_.stops()) {
        // A finding has been told already.
        if (ranks.intersects(arrived_) && stop.reason != StopReason::Check &&
            (stop.failure() || stop.requested || (stop.note && ranks.contains(rank)))) {
            editor_.say(fmt::format("[{}] {}", (ranks & arrived_).toString(), formatStop(stop)),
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
        const auto untold = (job_.stopped() & threads_.shown()) - RankSet(rank) -
                            (threads_.onePerRank() ? toldStopped_ : RankSet());
        for (const Rank other : untold.list()) {
            stopped = eventFor(other);
            stopped.preserveFocusHint = true;
            editor_.tell("stopped", stopped);
        }
    }
    toldStopped_ = job_.stopped();
    followed_ = rank;
    owed_ = false;
    pausing_ = pausing_ && !job_.running().empty();
}

news::Stopped Stops::eventFor(Rank rank) const {
    const Stop& stop = job_.stopOf(rank)->value.stop;
    news::Stopped stopped{"exception", threadOf(rank), job_.running().empty()};
    const auto* entry = breakpoints_.find(stop.breakpoint);
    if (const auto failure = exception(rank)) {
        stopped.description = failure->exceptionId;
        stopped.text = failure->description;
    } else {
        explain(stop, entry != nullptr && entry->list.kind == BreakpointList::Of::Functions, stopped);
    }
    for (const auto number : stop.breakpoints()) {
        if (const auto* hit = breakpoints_.find(number)) {
            auto& ids = stopped.hitBreakpointIds;
            (ids ? *ids : ids.emplace()).push_back(*hit->state.id);
        }
    }
    return stopped;
}

Result<body::ExceptionInfo> Stops::exception(Rank rank) const {
    const auto* group = job_.stopOf(rank);
    if (const auto failure = group != nullptr ? exceptionOf(group->ranks, group->value.stop) : std::nullopt) {
        return *failure;
    }
    if (group != nullptr && deadlock_) {
        return body::ExceptionInfo{"Deadlock", deadlock_->text};
    }
    return fail(fmt::format("Rank {} is not stopped at a failure.", rank.value));
}

std::vector<RelatedPlace> Stops::relatedTo(Rank rank) const {
    const auto* group = job_.stopOf(rank);
    const auto found = std::ranges::find_if(findings_, [&](const event::Finding& finding) {
        return group != nullptr && client::isStopAt(group->value.stop, finding) &&
               finding.ranks.contains(rank);
    });
    return found != findings_.end() ? found->related : std::vector<RelatedPlace>();
}

void Stops::pause(const RankSet& ranks) {
    if (ranks.intersects(job_.running())) {
        pausing_ = true;
        continuing -= ranks;
        session_.ask(command::Interrupt{.background = true}, ranks & job_.running());
    }
}

Task<RankSet> Stops::hold() {
    const auto ranks = continuing;
    if (!ranks.empty()) {
        auto interrupting = session_.ask(command::Interrupt(), ranks);
        co_await interrupting;
    }
    co_return ranks;
}

void Stops::release(const RankSet& held) {
    RankSet interrupted;
    for (const auto& [ranks, stop] : job_.stops()) {
        if (ranks.intersects(arrived_) && interestOf(stop) >= Interest::Hit &&
            job_.stopModeOf(stop.breakpoint) == StopMode::All) {
            return; // that would have stopped them too
        }
        interrupted |= stop.reason == StopReason::Interrupt ? ranks & held : RankSet();
    }
    if (!interrupted.empty() && !deadlock_) {
        continueUntold(interrupted);
    }
}

void Stops::noteFocus(const RankSet& focus, bool turn) {
    if (std::exchange(focus_, focus) == focus || !turn) {
        return;
    }
    // Above the limit the focus also decides which threads there are.
    turning_ =
        focus.intersects(job_.stopped()) && (!focus.contains(threads_.current) || !threads_.onePerRank());
    invalidate("variables");
}

} // namespace rankdbg::dap
