// One request while it is carried out, and what several commands do with it.
#pragma once

#include "base/durations.hpp"
#include "session/data/borrowing.hpp"
#include "session/engine.hpp"

namespace rankdbg::session::commands {

struct Call {
    Engine& engine;
    RankSet ranks;       // the focus, or what `on` put in its place
    bool chosen = false; // by `on`
    Viewpoint at;
    WaitLimit limit;                     // the request's cancellation, and its deadline if it has one
    std::optional<io::Duration> timeout; // what that deadline was made from
    std::shared_ptr<RankSet> late = std::make_shared<RankSet>(); // had not all answered when time was up

    // The same request, for other ranks.
    [[nodiscard]] Call on(RankSet others) const {
        return {engine, std::move(others), false, at, limit, timeout, late};
    }
    [[nodiscard]] RankSet stopped() const { return ranks & engine.table.in(RankState::Stopped); }
    [[nodiscard]] RankSet live() const { return ranks & engine.table.live(); }
    // Without a deadline of the request's own, --timeout bounds each wait by itself.
    [[nodiscard]] WaitLimit nextWait() const {
        return timeout ? limit : limit.within(engine.options.timeout);
    }
    // For a question that may have GDB read symbols, as setting a breakpoint does.
    [[nodiscard]] AskOptions asking() const {
        const auto usual = timeout ? std::nullopt : engine.options.timeout;
        return {usual ? limit.within(std::max(*usual, durations::leastForSetUp)) : limit, at, {}, late};
    }
};

template <class Command>
using Execution = Task<Result<Response<typename Command::Reply>>>;

inline Result<Response<reply::None>> outcomeOf(const Result<>& result) {
    return result.map([] { return Response<reply::None>(); });
}

// Asks those of the ranks that are stopped. The others answer with their state as an error.
template <class Query>
Task<wire::FindingsOf<Query>> askStopped(Call call, Query query, std::optional<std::size_t> mostValues = {}) {
    const auto others = call.engine.table.explainNotStopped(call.ranks);
    const AskOptions options{call.nextWait(), call.at, mostValues, call.late};
    wire::FindingsOf<Query> findings;
    if constexpr (std::is_same_v<Query, wire::query::Evaluate>) {
        findings = co_await askToEvaluate(call.engine.nodes, call.stopped(), query, options);
    } else {
        findings = co_await call.engine.nodes.ask(call.stopped(), query, options);
    }
    if (!others.empty()) {
        Merger<Result<wire::AnswerTo<Query>>> merger;
        merger.add(std::move(findings.groups));
        merger.fail(others);
        findings.groups = merger.take();
    }
    co_return findings;
}

// Asks the lowest of these ranks, if there is any.
template <class Query>
Task<wire::FindingsOf<Query>> askOne(const Call& call, const RankSet& ranks, const Query& query) {
    return call.engine.nodes.ask(ranks.empty() ? ranks : RankSet(ranks.front()), query, call.asking());
}

// A few live ranks, one for each place: ranks of different programs stand in different places.
RankSet oneRankOfEachPlace(const Call& call);
// Adds what to do about a name that no rank knows.
Task<Response<reply::Values>> withAdvice(Call call, Answers<ValueText> groups);
// Shows the watches again, after a command that may have changed their values.
Task<> refreshWatches(Call call);

} // namespace rankdbg::session::commands
