#include "session/breakpoints/trace_log.hpp"

#include "base/durations.hpp"
#include "base/text.hpp"

namespace rankdbg::session {

Task<> TraceLog::fetch() {
    for (const auto number : breakpoints_.tracepoints()) {
        const wire::query::TakeTraces query{number};
        auto hits = (co_await nodes_.ask(table_.all(), query)).variables;
        std::ranges::sort(hits, {}, [](const Variable& hit) { return parseInt(hit.name); });
        for (auto& hit : hits) {
            emit_(event::Trace{number, parseInt(hit.name).value_or(0), std::move(hit.groups)});
        }
    }
    follow();
}

void TraceLog::follow() {
    if (!table_.in(RankState::Running).empty() && !breakpoints_.tracepoints().empty()) {
        timer_.start(durations::betweenTraceFetches, [this] { fetch(); });
    }
}

} // namespace rankdbg::session
