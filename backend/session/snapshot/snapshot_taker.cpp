#include "session/snapshot/snapshot_taker.hpp"

#include "session/control/failures.hpp"
#include "session/engine.hpp"

namespace rankdbg::session {
namespace {

using namespace std::chrono_literals;

constexpr io::Duration patience = 20s;
// Variables differ from rank to rank, so unlike stacks they grow with the job.
constexpr int mostRanks = 32;
constexpr int mostFramesOfARank = 6;
constexpr std::size_t mostFrames = 24;

// The failing ranks first, then one of each different stack, then the lowest.
RankSet chooseRanks(const Snapshot& snapshot) {
    RankSet unwound;
    RankSet oneOfEach;
    for (const auto& [ranks, answer] : snapshot.stacks) {
        unwound |= answer.frames ? ranks : RankSet();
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
        int depth = answer.frames && ranks.intersects(chosen) ? static_cast<int>(answer.frames->size()) : 0;
        for (int level = 0, taken = 0; depth-- > 0 && taken < mostFramesOfARank; ++level) {
            const Frame& frame = (*answer.frames)[static_cast<std::size_t>(level)];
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

// Selects the frame at that depth, or without one the frame that was selected before.
Task<> selectFrames(Engine& engine, const Answers& stacks, RankSet ranks, std::optional<int> depth) {
    Merger<int> levels;
    for (const auto& [those, answer] : stacks) {
        if (answer.frames) {
            levels.add(those & ranks, depth ? static_cast<int>(answer.frames->size()) - 1 - *depth
                                            : answer.level.value_or(0));
        }
    }
    for (const auto& [those, level] : levels.take()) {
        const wire::Query query = command::SelectFrame{.level = level};
        co_await engine.nodes.ask(those, query, patience);
    }
}

Task<> readVariables(Engine& engine, Snapshot& snapshot) {
    snapshot.frames = chooseFrames(snapshot);
    const wire::Query query = command::Locals{command::Scope::Both};
    RankSet moved;
    for (auto& frame : snapshot.frames) {
        moved |= frame.ranks;
        co_await selectFrames(engine, snapshot.stacks, frame.ranks, frame.depth);
        frame.variables = (co_await engine.nodes.ask(frame.ranks, query, patience)).variables;
    }
    co_await selectFrames(engine, snapshot.stacks, moved, std::nullopt);
}

} // namespace

Task<Snapshot> takeSnapshot(Engine& engine, Occasion occasion, RankSet suspects) {
    Snapshot snapshot{.occasion = occasion};
    RunControl& control = engine.control;
    // Before the halt: a proof of deadlock needs to see the ranks try.
    co_await engine.hangs.look(snapshot.diagnosis, snapshot.queues);
    co_await engine.waiter.until([&] { return !control.resuming(); }, patience);
    const bool stepsEnd = occasion == Occasion::TimeLimit || occasion == Occasion::Termination ||
                          occasion == Occasion::Timeout || occasion == Occasion::End;
    if (stepsEnd) {
        control.interrupt(control.awaited());
    }
    const auto wanted = control.hold();
    const auto halted = [&] {
        return !engine.table.in(RankState::Running).intersects(wanted - ranksOf(control.held()));
    };
    co_await engine.waiter.until(
        [&] { return halted() && control.settled() && !(stepsEnd && !control.awaited().empty()); }, 5s);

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
    const wire::Query where = command::Where{};
    snapshot.stacks = (co_await engine.nodes.ask(ranks, where, patience)).groups;
    snapshot.watches = co_await engine.watches.read(ranks);
    co_await readVariables(engine, snapshot);
    co_await control.release();
    co_return snapshot;
}

} // namespace rankdbg::session
