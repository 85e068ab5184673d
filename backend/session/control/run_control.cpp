#include "session/control/run_control.hpp"

#include "session/control/failures.hpp"

namespace rankdbg::session {
namespace {

bool isHit(const Stop& stop) {
    return stop.breakpoint || stop.failure() || stop.requested;
}

} // namespace

Task<Groups<Error>> RunControl::resume(RankSet ranks, command::Resume how, WaitLimit limit) {
    ranks = parts_.table.move(ranks, RankState::Running);
    hit_ -= ranks;
    policy_.expect(how.motion == Motion::Continue ? RankSet() : ranks);
    emit_(event::Running{ranks});
    traces_.follow();
    const AskOptions options{limit};
    ++resuming_;
    const auto refusals = (co_await parts_.nodes.ask(ranks, how, options)).groups;
    --resuming_;
    if (policy_.state() ==
        StopPolicy::State::StoppingAll) { // an agent ignores an interrupt that overtakes the resume
        interrupt(ranks);
    }
    parts_.waiter.notify();
    // An agent marks the ranks that it left where they were. One that only lags may yet run them.
    Groups<Error> errors;
    RankSet unmoved;
    for (const auto& [those, refusal] : refusals) {
        errors.push_back({those, refusal ? refusal->why : refusal.error()});
        unmoved |= refusal && refusal->stopped ? those : RankSet();
    }
    unmoved = parts_.table.move(unmoved, RankState::Stopped);
    policy_.resumed(unmoved, Clock::now());
    announceUnmoved(unmoved);
    settle();
    co_return errors;
}

void RunControl::announceUnmoved(const RankSet& ranks) {
    for (const auto& [those, stop] : onlyRanks(parts_.table.lastStops(), ranks)) {
        emit_(event::Stopped{those, stop});
    }
    if (!ranks.empty() && settled()) {
        emit_(event::Settled{});
    }
}

void RunControl::interrupt(const RankSet& ranks) {
    const auto running = ranks & parts_.table.in(RankState::Running);
    policy_.expect(running);
    if (auto stops = silent_.handOver(running); !stops.empty()) {
        parts_.loop.post([this, stops = std::move(stops)] {
            record({.stopped = stops});
            settle();
        });
    }
    parts_.nodes.tell(running, command::Interrupt{});
}

RankSet RunControl::hold() {
    auto ranks = parts_.table.in(RankState::Running)-policy_.expected();
    silent_.begin(ranks);
    parts_.nodes.tell(ranks, command::Interrupt{});
    return ranks;
}

Task<> RunControl::release() {
    silent_.end();
    return resumeHeld();
}

Task<> RunControl::resumeHeld() {
    if (const auto ranks = silent_.takeFinished(); !ranks.empty()) {
        const wire::Query query = command::Resume{};
        co_await parts_.nodes.tell(ranks, query);
        interrupt(ranks & policy_.expected()); // an agent ignores an interrupt that overtakes the resume
    }
}

void RunControl::record(wire::up::Changes changes) {
    for (auto& finding : changes.findings) {
        parts_.findings.add(std::move(finding));
    }
    silent_.intercept(changes.stopped);
    resumeHeld(); // those that halted too late to be looked at
    parts_.waiter.notify();
    auto& table = parts_.table;
    const auto arrived = [this](const RankSet& moved, std::optional<StopMode> hit) {
        if (!moved.empty()) {
            policy_.arrived(hit, Clock::now());
        }
        return moved;
    };
    for (auto& [ranks, stop] : changes.stopped) {
        std::optional<StopMode> hit;
        for (const auto number : stop.breakpoints()) {
            hit = hit == StopMode::All ? hit : parts_.breakpoints.stopModeOf(number).value_or(mode_);
        }
        if (isHit(stop) && !hit) {
            hit = mode_;
        }
        const auto moved = arrived(table.stop(ranks, stop), hit);
        for (const auto number : stop.breakpoints()) {
            parts_.breakpoints.wasHit(number, moved);
        }
        stopped_.add(moved, std::move(stop));
    }
    for (const auto& [ranks, exit] : changes.exited) {
        exited_.add(arrived(table.exit(ranks, exit), {}), exit);
    }
    for (const auto& [ranks, why] : changes.lost) {
        lost_.add(arrived(table.lose(ranks, why), {}), why);
    }
}

void RunControl::settle() {
    using Action = StopPolicy::Decision::Action;
    const auto now = Clock::now();
    const auto decision = policy_.decide(parts_.table.in(RankState::Running), now);
    if (decision.askAgain) {
        timer_.start(std::chrono::ceil<io::Duration>(*decision.askAgain - now), [this] { settle(); });
    }
    if (decision.action == Action::InterruptAll) {
        interrupt(parts_.table.all());
    } else if (decision.action == Action::Publish) {
        publish();
    }
}

Task<> RunControl::publish() {
    auto stopped = stopped_.take();
    const auto exited = exited_.take();
    const auto lost = lost_.take();
    timer_.cancel();
    policy_.published(parts_.table.in(RankState::Running));
    ++publishing_;
    co_await traces_.fetch();
    co_await parts_.explainFailures(stopped);
    parts_.output.release();
    parts_.findings.publish(stopped);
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
        emit_(event::Lost{ranks, why.value});
    }
    if (std::ranges::any_of(stopped, [](const auto& group) {
            return group.value.failure() && group.value.reason != StopReason::Check;
        })) {
        if (const auto verdict = blameHosts(ranksOf(parts_.table.failures()), parts_.nodes.hosts())) {
            emit_(event::Notice{Severity::Warning, *verdict});
        }
    }
    co_await parts_.watches.show(ranksOf(stopped) & parts_.table.in(RankState::Stopped));
    co_await parts_.breakpoints.update();
    if (--publishing_ == 0) {
        emit_(event::Settled{});
    }
    parts_.waiter.notify();
}

void RunControl::forget() {
    timer_.cancel();
    stopped_ = {};
    exited_ = {};
    lost_ = {};
    policy_ = StopPolicy(grace_);
}

} // namespace rankdbg::session
