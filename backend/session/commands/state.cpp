// `state`: all that a client needs in order to draw the job.

#include "session/commands/commands.hpp"

namespace rankdbg::session::commands {

Execution<command::State> execute(Call call, command::State /*command*/) {
    Engine& engine = call.engine;
    const RankTable& table = engine.table;
    // The ranks are asked first. What follows takes no time, and so agrees with the events sent before it.
    const auto asked = table.in(RankState::Stopped);
    const command::SelectFrame selected;
    const AskOptions options{call.nextWait()};
    auto frames = (co_await engine.nodes.ask(asked, selected, options)).groups;
    auto watches = co_await engine.watches.read(asked);
    co_await engine.waiter.until([&] { return engine.control.settled(); }, options.limit);

    const auto& stopped = table.in(RankState::Stopped);
    for (auto& watch : watches) {
        watch.groups = onlyRanks(std::move(watch.groups), stopped);
    }
    reply::State state{.job = engine.lastJobEvent,
                       .ranks = table.all(),
                       .size = table.worldSize(),
                       .hosts = engine.hosts,
                       .focus = engine.names.focus(),
                       .stop = engine.control.stopMode(),
                       .groups = table.status(table.all()),
                       .stops = onlyRanks(table.lastStops(), stopped),
                       .frames = onlyRanks(std::move(frames), stopped),
                       .breakpoints = engine.breakpoints.list(),
                       .watches = std::move(watches)};
    if (auto findings = engine.findings.all(); !findings.empty()) {
        state.findings = std::move(findings);
    }
    std::ranges::sort(state.stops, {}, [](const auto& group) { return group.ranks.front(); });
    for (const auto& [ranks, reason] : table.losses()) {
        state.lost.push_back({ranks, reason.value});
    }
    co_return Response<reply::State>{std::move(state)};
}

} // namespace rankdbg::session::commands
