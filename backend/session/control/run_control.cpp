#include "session/control/run_control.hpp"

#include "session/control/failures.hpp"

namespace rankdbg::session {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

bool isHit(const Stop& stop) {
    return stop.breakpoint || stop.failure() || stop.requested;
}

} // namespace

Task<Answers> RunControl::resume(RankSet ranks, command::Resume how) {
    ranks = parts_.table.move(ranks, RankState::Running);
    hit_ -= ranks;
    awaited_ |= how.motion == Motion::Continue ? RankSet() : ranks;
    emit_(event::Running{ranks});
    traces_.follow();
    const wire::Query query = how;
    ++resuming_;
    auto refused = (co_await parts_.nodes.ask(ranks, query)).groups;
    --resuming_;
    if (stoppingAll_) { // an agent ignores an interrupt that overtakes the resume
        interrupt(ranks);
    }
    parts_.waiter.notify();
    // An agent marks the ranks that it left where they were. One that only lags may yet run them.
    RankSet unmoved;
    for (auto& [those, answer] : refused) {
        unmoved |= std::exchange(answer.state, std::nullopt) == RankState::Stopped ? those : RankSet();
    }
    unmoved = parts_.table.move(unmoved, RankState::Stopped);
    awaited_ -= unmoved;
    for (const auto& [those, stop] : parts_.table.lastStops()) {
        if (const auto still = those & unmoved; !still.empty()) {
            emit_(event::Stopped{still, stop});
        }
    }
    settle();
    co_return refused;
}

void RunControl::interrupt(const RankSet& ranks) {
    const auto running = ranks & parts_.table.in(RankState::Running);
    awaited_ |= running;
    stopHeld(running);
    parts_.nodes.ask(running, command::Interrupt{});
}

void RunControl::record(wire::up::Changes changes) {
    keepHeld(changes);
    auto& table = parts_.table;
    for (auto& [ranks, stop] : changes.stopped) {
        const auto moved = table.stop(ranks, stop);
        if (isHit(stop)) {
            const auto own = stop.breakpoint ? parts_.breakpoints.stopModeOf(*stop.breakpoint) : std::nullopt;
            anyHit_ = true;
            stopAll_ = stopAll_ || own.value_or(mode_) == StopMode::All;
        }
        if (stop.breakpoint) {
            parts_.breakpoints.wasHit(*stop.breakpoint, moved);
        }
        stopped_.add(moved, std::move(stop));
    }
    for (auto& [ranks, exit] : changes.exited) {
        exited_.add(table.exit(ranks, exit), exit);
    }
    for (auto& [ranks, why] : changes.lost) {
        lost_.add(table.move(ranks, RankState::Lost), std::move(why));
    }
    if (!gathering_ && !(stopped_.empty() && exited_.empty() && lost_.empty())) {
        gathering_ = Clock::now();
    }
}

void RunControl::settle() {
    if (!gathering_) {
        return;
    }
    const auto& running = parts_.table.in(RankState::Running);
    const bool awaitedAreIn = !awaited_.empty() && !awaited_.intersects(running) && !anyHit_;
    if (running.empty() || awaitedAreIn) {
        publish();
    } else if (!stoppingAll_) {
        const auto longest = std::max<io::Duration>(2s, grace_);
        const auto spent = std::chrono::duration_cast<io::Duration>(Clock::now() - *gathering_);
        timer_.start(std::clamp(longest - spent, 0ms, grace_), [this] { graceOver(); });
    }
}

void RunControl::graceOver() {
    if (!stopAll_) {
        publish();
        return;
    }
    stoppingAll_ = true;
    interrupt(parts_.table.all());
    timer_.start(5s, [this] { publish(); }); // a rank that cannot be stopped must not hide the others
}

Task<> RunControl::publish() {
    const auto stopped = stopped_.take();
    const auto exited = exited_.take();
    const auto lost = lost_.take();
    const auto awaited = awaited_ & parts_.table.in(RankState::Running);
    forget();
    awaited_ = awaited;
    ++publishing_;
    co_await traces_.fetch();
    parts_.output.release();
    // The cause of an all-stop comes before the ranks that it interrupted.
    for (const bool hits : {true, false}) {
        for (const auto& [ranks, stop] : stopped) {
            if (isHit(stop) == hits) {
                emit_(event::Stopped{ranks, stop});
                hit_ |= hits ? ranks : RankSet();
            }
        }
    }
    for (const auto& [ranks, exit] : exited) {
        emit_(event::Exited{ranks, exit});
    }
    for (const auto& [ranks, why] : lost) {
        emit_(event::Lost{ranks, why.error.value_or("")});
    }
    if (std::ranges::any_of(stopped, [](const auto& group) { return group.value.failure(); })) {
        if (const auto verdict = blameHosts(ranksOf(parts_.table.failures()), parts_.nodes.hosts())) {
            emit_(event::Notice{Severity::Warning, *verdict});
        }
    }
    co_await parts_.watches.show(ranksOf(stopped) & parts_.table.in(RankState::Stopped));
    co_await parts_.breakpoints.update();
    --publishing_;
    parts_.waiter.notify();
}

void RunControl::forget() {
    timer_.cancel();
    stopped_ = {};
    exited_ = {};
    lost_ = {};
    awaited_ = {};
    gathering_.reset();
    anyHit_ = stopAll_ = stoppingAll_ = false;
}

} // namespace rankdbg::session
