#include "session/hangs/hang_watch.hpp"

#include "base/durations.hpp"
#include "diagnosis/diagnose.hpp"
#include "session/commands/commands.hpp"

#include <fmt/core.h>

namespace rankdbg::session {
namespace {

RankSet ranksThatAre(bool wire::answer::Pulse::*so, const Answers<wire::answer::Pulse>& groups) {
    RankSet ranks;
    for (const auto& [those, answer] : groups) {
        ranks |= answer && (*answer).*so ? those : RankSet();
    }
    return ranks;
}

} // namespace

Task<> HangWatch::watch() {
    Engine& engine = engine_;
    const auto runs = [&] {
        return engine.phase() == Phase::Ready && !engine.table.in(RankState::Running).empty();
    };
    const auto closing = [&] { return engine.phase() == Phase::Closing; };
    const auto restarts = [&] { return reviewed_ && engine.phase() == Phase::Starting; };
    while (engine.options.recordCalls && !closing()) {
        co_await engine.waiter.until([&] { return runs() || closing() || restarts(); });
        const bool nothingToLearn = co_await watchRun();
        if (nothingToLearn) {
            const auto proved = deadlocked_;
            co_await engine.waiter.until([&] { return !runs() || deadlocked_ != proved; });
        }
        deadlocked_ = {};
        if (restarts()) {
            reviewed_ = false;
        } else if (!engine.options.batch && engine.table.live().empty()) {
            co_await review();
        }
    }
}

// Until no rank runs. True if it ends sooner, with a proof or for want of records.
Task<bool> HangWatch::watchRun() {
    Engine& engine = engine_;
    const auto over = [&] {
        return engine.phase() != Phase::Ready || engine.table.in(RankState::Running).empty();
    };
    const auto patience = engine.options.holdsCalls()
                              ? std::min<io::Duration>(engine.options.hangAfter, durations::heldCallsLook)
                              : engine.options.hangAfter;
    const auto period =
        std::clamp<io::Duration>(patience / 4, durations::shortestPulse, durations::longestPulse);
    const wire::query::FindStalled query;
    // The first pulses come sooner: they also show that a rank has tried, should the user interrupt it.
    auto pause = std::min<io::Duration>(period, durations::firstPulse);
    RankSet stalled; // ever since
    auto since = Clock::now();
    auto lookedAt = since;
    auto quietSince = since;
    auto tellAfter = engine.options.hangAfter;
    auto lookAfter = engine.options.hangAfter;
    for (;;) {
        const auto end = co_await engine.waiter.until(over, WaitLimit::after(pause));
        if (end == WaitEnd::Done) {
            co_return false;
        }
        pause = std::min(period, pause * 2);
        const auto running = engine.table.in(RankState::Running);
        const auto pulse =
            co_await engine.nodes.ask(running, query, engine.nodes.background(durations::sampleAnswer));
        if (pulse.groups.empty() || !deadlocked_.empty()) {
            co_return true;
        }
        const auto waiting = ranksThatAre(&wire::answer::Pulse::stalled, pulse.groups);
        // A job without any recorded call most often computes. Only its stacks can tell.
        if (!waiting.empty() || ranksThatAre(&wire::answer::Pulse::quiet, pulse.groups) != running) {
            quietSince = Clock::now();
        } else if (const auto time = Clock::now() - quietSince; engine.options.batch && time >= lookAfter) {
            co_await tellStall(running, time);
            lookAfter = 3 * std::chrono::ceil<io::Duration>(time);
        }
        stalled = stalled & waiting;
        if (stalled.empty()) {
            stalled = waiting;
            since = lookedAt = Clock::now();
        } else if (Clock::now() - lookedAt >=
                   std::clamp<Clock::duration>(lookedAt - since, patience, engine.options.hangAfter)) {
            // Lines cost GDB's time, so they are looked up only when there is something to say.
            auto found = co_await examine(Depth::Tables, engine.waiter.background());
            if (found && found->verdict == Verdict::Deadlock && !over()) {
                found = co_await examine(Depth::Stacks, engine.waiter.background());
            }
            if (found && found->verdict == Verdict::Deadlock && !over() && deadlocked_.empty()) {
                announce(*found);
                co_return true;
            }
            // Nobody is there to ask `why`. A job that is only slow hears of it ever more rarely.
            if (const auto time = Clock::now() - since;
                engine.options.batch && time >= tellAfter && !over()) {
                co_await tellStall(stalled, time);
                tellAfter = 3 * std::chrono::ceil<io::Duration>(time);
            }
            co_await review();
            lookedAt = Clock::now();
        }
    }
}

Task<diagnosis::Evidence> HangWatch::sample(Depth depth, WaitLimit limit) {
    // The session holds all the samples at once, and must not run out of memory.
    constexpr std::int64_t channelsInJob = 4'000'000;
    constexpr std::int64_t channelsOfAnyRank = 256;
    const wire::query::SampleCalls query{
        depth >= Depth::Tables, depth >= Depth::Places, depth == Depth::Stacks,
        std::max(channelsOfAnyRank, channelsInJob / std::max(engine_.table.all().size(), 1))};
    const AskOptions options{limit.within(durations::sampleAnswer)};
    const auto findings = co_await engine_.nodes.ask(engine_.table.all(), query, options);
    diagnosis::Evidence evidence{engine_.table.worldSize()};
    for (const auto& [rank, given] : findings.groups) {
        if (given) {
            if (auto one = mpi::unpack(given->packed)) {
                evidence.later.push_back(std::move(*one));
            }
        }
    }
    co_return evidence;
}

// Nothing if no rank has records.
Task<std::optional<event::Diagnosis>> HangWatch::examine(Depth depth, WaitLimit limit) {
    auto earlier = co_await sample(Depth::Heads, limit);
    if (earlier.later.empty()) {
        co_return std::nullopt;
    }
    // On a crowded node a blocked rank may need several pauses to get its turn.
    const auto untried = [](const mpi::Sample& one) {
        return !one.tried && !one.stopped && !one.exited && one.stage == mpi::Stage::Running &&
               std::ranges::any_of(one.threads,
                                   [](const auto& thread) { return thread.inside && thread.blocking; });
    };
    for (int round = 1;; ++round) {
        if (!engine_.table.in(RankState::Running).empty()) {
            co_await engine_.waiter.until([] { return false; }, limit.within(durations::betweenSamples));
        }
        auto evidence = co_await sample(depth, limit);
        evidence.earlier = std::move(earlier.later);
        auto found = diagnosis::diagnose(evidence);
        if (found.verdict == Verdict::Deadlock && depth == Depth::Stacks && engine_.options.holdsCalls()) {
            co_await releaseHeld(evidence, found);
            co_return found;
        }
        if (found.verdict != Verdict::Waiting || round == 4 ||
            std::ranges::none_of(evidence.later, untried)) {
            co_return found;
        }
        earlier = std::move(evidence);
    }
}

// The deadlock may be of the checks' own making, and is then a finding of the ranks that they hold.
Task<> HangWatch::releaseHeld(const diagnosis::Evidence& evidence, event::Diagnosis& found) {
    const auto yielding = diagnosis::whoCouldYield(evidence);
    engine_.findings.expectReleases(found.groups);
    const wire::query::ReleaseHeld query{yielding.forsaken};
    const auto answers = co_await engine_.nodes.ask(yielding.inCycle | yielding.forsaken, query,
                                                    engine_.nodes.background(durations::sampleAnswer));
    if (anyAnswered(answers.groups)) {
        found.verdict = Verdict::Progressing;
        found.causes.clear();
        found.text = fmt::format("Progressing: --check-mpi has held {} to test for reliance on buffering, "
                                 "and lets go with a finding.\n",
                                 ranksOf(answers.groups).describe());
        for (auto& [ranks, situation] : found.groups) {
            situation.stuck = false;
        }
    }
}

Task<> HangWatch::tellStall(RankSet stalled, Clock::duration time) {
    auto found = co_await examine(Depth::Stacks, engine_.waiter.background());
    const bool stillRuns =
        engine_.phase() == Phase::Ready && stalled.intersects(engine_.table.in(RankState::Running));
    if (!found || !stillRuns || !deadlocked_.empty() || found->verdict == Verdict::Progressing) {
        co_return;
    }
    if (found->verdict == Verdict::Waiting) {
        found->text += fmt::format("This has lasted for {:.1f} s on {}. The job is left running.\n",
                                   std::chrono::duration<double>(time).count(), stalled.describe());
        found->unasked = true;
    }
    announce(*found);
}

Task<> HangWatch::explainMpiErrors(Groups<Stop>& stops) {
    const auto isError = [](const Group<Stop>& group) { return group.value.cause == "mpi-error"; };
    if (!engine_.options.recordCalls || std::ranges::none_of(stops, isError)) {
        co_return;
    }
    const auto evidence = co_await sample(Depth::Places, engine_.waiter.background());
    for (auto& group : stops) {
        if (isError(group)) {
            const auto truncation = diagnosis::explainTruncation(evidence, group.ranks);
            group.value.note = truncation ? truncation : group.value.note;
        }
    }
}

void HangWatch::announce(const event::Diagnosis& found) {
    engine_.emit(found);
    if (found.verdict == Verdict::Deadlock) {
        reviewed_ = true;
        deadlocked_ = engine_.table.in(RankState::Running);
        engine_.timedOut = engine_.timedOut || engine_.options.batch;
        engine_.waiter.notify();
    }
}

bool HangWatch::endsWait() const {
    return engine_.options.batch && deadlocked_.intersects(engine_.table.in(RankState::Running));
}

Task<> HangWatch::explain(WaitLimit limit) {
    if (const auto found = co_await examine(Depth::Stacks, limit)) {
        announce(*found);
        co_return;
    }
    const auto stopped = engine_.table.in(RankState::Stopped);
    const command::Where where;
    const AskOptions options{limit.within(durations::sampleAnswer)};
    const auto stacks = (co_await engine_.nodes.ask(stopped, where, options)).groups;
    engine_.emit(diagnosis::explainStacks(stacks, engine_.table.status(engine_.table.all() - stopped),
                                          whyNoRecords()));
}

Task<Answers<Backtrace>> HangWatch::stopDeadlocked(WaitLimit limit) {
    const commands::Call all{engine_, engine_.table.live(), false, {}, limit};
    engine_.control.interrupt(all.ranks);
    co_await engine_.waiter.until(
        [this] { return engine_.control.settled() && engine_.table.in(RankState::Running).empty(); },
        limit.within(durations::sampleAnswer));
    const command::Where where;
    co_return (co_await commands::askStopped(all, where)).groups;
}

Task<> HangWatch::review() {
    // The checks say the same sooner.
    if (reviewed_ || !engine_.options.recordCalls || engine_.options.checkMpi ||
        engine_.phase() != Phase::Ready) {
        co_return;
    }
    // Briefly: a node that is cut off must not hold up the end of the session.
    const auto glance =
        co_await sample(Depth::Tables, engine_.waiter.background().within(durations::lastSample));
    if (diagnosis::disagreements(glance).empty()) {
        co_return;
    }
    const auto evidence = co_await sample(Depth::Places, engine_.waiter.background());
    if (!std::exchange(reviewed_, true)) {
        for (const auto& text : diagnosis::disagreements(evidence)) {
            engine_.emit(event::Notice{Severity::Warning, text});
        }
    }
}

Task<Result<>> HangWatch::listQueues(RankSet ranks, bool recent, WaitLimit limit) {
    const auto evidence = co_await sample(Depth::Places, limit);
    if (evidence.later.empty()) {
        co_return fail(ErrorKind::Unavailable, whyNoRecords());
    }
    engine_.emit(recent ? diagnosis::listRecentCalls(evidence, ranks)
                        : diagnosis::listQueues(evidence, ranks));
    co_return Result<>();
}

Task<> HangWatch::look(std::optional<event::Diagnosis>& found, std::optional<event::Queues>& queues) {
    // A rank that stands at a finding is still inside its call, and would seem to wait there.
    const auto atFinding = [](const Group<Failure>& group) {
        return group.value.reason == StopReason::Check;
    };
    if (engine_.options.recordCalls && std::ranges::none_of(engine_.table.failures(), atFinding)) {
        found = co_await examine(Depth::Stacks, engine_.waiter.background());
    }
    if (found) {
        queues = diagnosis::listQueues(co_await sample(Depth::Places, engine_.waiter.background()),
                                       engine_.table.all());
    }
}

std::string HangWatch::whyNoRecords() const {
    if (!engine_.options.cores.empty()) {
        return "No records of MPI calls are read from core files.";
    }
    return engine_.options.recordCalls
               ? "There are no records of MPI calls: only a job that rankdbg starts, with MPI as a shared "
                 "library and with MPI_Init, keeps them."
               : "There are no records of MPI calls, because of --no-record.";
}

} // namespace rankdbg::session
