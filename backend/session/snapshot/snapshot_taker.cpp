#include "session/snapshot/snapshot_taker.hpp"

#include "base/durations.hpp"
#include "session/control/failures.hpp"
#include "session/engine.hpp"

namespace rankdbg::session {
namespace {

// Variables differ from rank to rank, so unlike stacks they grow with the job.
constexpr int mostRanks = 32;
constexpr int mostFramesOfARank = 6;
constexpr std::size_t mostFrames = 24;

// The failing ranks first, then one of each different stack, then the lowest.
RankSet chooseRanks(const Snapshot& snapshot) {
    const auto unwound = answeredIn(snapshot.stacks);
    RankSet oneOfEach;
    for (const auto& [ranks, answer] : snapshot.stacks) {

        oneOfEach |= RankSet(ranks.front());
    }
    RankSet chosen;
    const auto take = [&](const RankSet& ranks, int most) {
        for (auto left = (ranks & unwound) - chosen; !left.empty() && chosen.size() < most; left -= chosen) {
            chosen |= RankSet(left.front());
        }
    };
    take(snapshot.suspects & oneOfEach, mostRanks / 2);
    take(snapshot.suspects, mostRanks / 2);
    take(oneOfEach, mostRanks);
    take(unwound, mostRanks);
    return chosen;
}

std::vector<FrameVariables> chooseFrames(const Snapshot& snapshot) {
    const auto chosen = chooseRanks(snapshot);
    std::vector<FrameVariables> frames;
    for (const auto& [ranks, answer] : snapshot.stacks) {
        int depth = answer && ranks.intersects(chosen) ? static_cast<int>(answer->frames.size()) : 0;
        for (int level = 0, taken = 0; depth-- > 0 && taken < mostFramesOfARank; ++level) {
            const Frame& frame = answer->frames[static_cast<std::size_t>(level)];
            if (frame.kind != FrameKind::User || !frame.place.line) {
                continue;
            }
            const auto function = frame.place.function.value_or("??");
            auto same = std::ranges::find_if(frames, [&](const auto& known) {
                return known.depth == depth && known.function == function;
            });
            (same != frames.end() ? *same : frames.emplace_back(FrameVariables{{}, function, depth})).ranks |=
                ranks & chosen;
            ++taken;
        }
    }
    const auto& failing = snapshot.suspects;
    std::stable_sort(frames.begin(), frames.end(), [&](const auto& a, const auto& b) {
        return std::pair(a.ranks.intersects(failing), a.depth) >
               std::pair(b.ranks.intersects(failing), b.depth);
    });
    frames.resize(std::min(frames.size(), mostFrames));
    return frames;
}

Task<> readVariables(Engine& engine, Snapshot& snapshot) {
    snapshot.frames = chooseFrames(snapshot);
    const command::Locals query{command::Scope::Both};
    for (auto& frame : snapshot.frames) {
        Merger<int> levels;
        for (const auto& [ranks, stack] : snapshot.stacks) {
            levels.add(stack ? ranks & frame.ranks : RankSet(),
                       stack ? static_cast<int>(stack->frames.size()) - 1 - frame.depth : 0);
        }
        wire::FindingsMerger<CodePlace> merger;
        for (const auto& [ranks, level] : levels.take()) {
            auto options = engine.nodes.background(durations::snapshotAnswer);
            options.at.frame = level;
            merger.add(co_await engine.nodes.ask(ranks, query, options));
        }
        frame.variables = merger.take().variables;
    }
}

} // namespace

Task<Snapshot> takeSnapshot(Engine& engine, Occasion occasion, RankSet suspects) {
    Snapshot snapshot{.occasion = occasion};
    RunControl& control = engine.control;
    // Before the halt: a proof of deadlock needs to see the ranks try.
    co_await engine.hangs.look(snapshot.diagnosis, snapshot.queues);
    co_await engine.waiter.until([&] { return !control.resuming(); },
                                 WaitLimit::after(durations::snapshotAnswer));
    const bool stepsEnd = occasion == Occasion::TimeLimit || occasion == Occasion::Termination ||
                          occasion == Occasion::Timeout || occasion == Occasion::End;
    if (stepsEnd) {
        control.interrupt(control.aboutToStop());
    }
    const auto wanted = control.hold();
    const auto halted = [&] {
        return !engine.table.in(RankState::Running).intersects(wanted - ranksOf(control.held()));
    };
    co_await engine.waiter.until(
        [&] { return halted() && control.settled() && !(stepsEnd && !control.aboutToStop().empty()); },
        WaitLimit::after(durations::ranksHalt));

    const auto& stopped = engine.table.in(RankState::Stopped);
    snapshot.status = engine.table.status(engine.table.all());
    snapshot.failures = groupFailures(engine.table, engine.hosts);
    snapshot.suspects = suspects | ranksOf(snapshot.failures);
    Merger<Stop> stops;
    stops.add(control.held());
    for (const auto& [ranks, stop] : engine.table.lastStops()) {
        stops.add(ranks & stopped, stop);
    }
    snapshot.stops = stops.take();
    const auto ranks = ranksOf(snapshot.stops);
    const command::Where where;
    snapshot.stacks =
        (co_await engine.nodes.ask(ranks, where, engine.nodes.background(durations::snapshotAnswer))).groups;
    snapshot.watches = co_await engine.watches.read(ranks);
    co_await readVariables(engine, snapshot);
    co_await control.release();
    co_return snapshot;
}

} // namespace rankdbg::session
