#include "session/breakpoints/trace_log.hpp"

#include "base/durations.hpp"
#include "base/text.hpp"

#include <fmt/core.h>

namespace rankdbg::session {

namespace {

std::int64_t numberOfHit(const Variable& hit) {
    return std::strtoll(hit.name.c_str(), nullptr, 10);
}

} // namespace

// Gives whether a rank has more.
Task<bool> TraceLog::fetchSome(BreakpointId number) {
    const wire::query::TakeTraces query{number};
    auto taken = co_await nodes_.ask(table_.all(), query);
    bool more = false;
    std::int64_t dropped = 0;
    RankSet dropping;
    for (const auto& [ranks, state] : taken.groups) {
        more = more || (state && state->more);
        if (state && state->dropped > 0) {
            dropped += state->dropped * ranks.size();
            dropping |= ranks;
        }
    }
    if (dropped > 0) {
        emit_(event::Notice{.severity = Severity::Warning,
                            .text = fmt::format("Tracepoint {} dropped {} hits on {}: they came faster than "
                                                "they could be shown. A condition thins them out.",
                                                number.value, dropped, dropping.describe())});
    }
    std::ranges::sort(taken.variables, {}, numberOfHit);
    for (auto& hit : taken.variables) {
        emit_(event::Trace{number, numberOfHit(hit), std::move(hit.groups)});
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
