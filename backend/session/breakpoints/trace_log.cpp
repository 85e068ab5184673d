#include "session/breakpoints/trace_log.hpp"

#include "base/durations.hpp"
#include "wire/trace_lines.hpp"

#include <fmt/core.h>

namespace rankdbg::session {

// Gives whether a rank has more.
Task<bool> TraceLog::fetchSome(BreakpointId number) {
    const wire::query::TakeTraces query{number};
    const auto taken = co_await nodes_.ask(table_.all(), query);
    bool more = false;
    std::int64_t dropped = 0;
    RankSet dropping;
    std::map<std::int64_t, Merger<Result<ValueText>>> hits;
    for (const auto& group : taken.groups) {
        if (const auto& state = group.value) {
            more = more || state->more;
            dropped += state->dropped * group.ranks.size();
            dropping |= state->dropped > 0 ? group.ranks : RankSet();
            wire::unpackTraceLines(state->hits, [&](std::int64_t hit, ValueText values) {
                hits[hit].add(group.ranks, std::move(values));
            });
        }
    }
    if (dropped > 0) {
        emit_(event::Notice{.severity = Severity::Warning,
                            .text = fmt::format("Tracepoint {} dropped {} hits on {}: they came faster than "
                                                "they could be shown. A condition thins them out.",
                                                number.value, dropped, dropping.describe())});
    }
    for (auto& [hit, merger] : hits) {
        emit_(event::Trace{number, hit, merger.take()});
    }
    co_return more;
}

// One at a time, so that a stop is told after the hits before it. A rank that runs may never be done.
Task<> TraceLog::fetch() {
    const Promise<> done;
    if (auto earlier = std::exchange(latest_, done.task())) {
        co_await *earlier;
    }
    for (const auto number : breakpoints_.tracepoints()) {
        bool more = true;
        for (auto left = wire::query::TakeTraces::rounds; more && left > 0; --left) {
            more = co_await fetchSome(number);
        }
    }
    follow();
    done.resolve();
}

void TraceLog::follow() {
    if (!table_.in(RankState::Running).empty() && !breakpoints_.tracepoints().empty()) {
        timer_.start(durations::betweenTraceFetches, [this] { fetch(); });
    }
}

} // namespace rankdbg::session
