// What one rank's tracepoints have logged, until the session fetches it.
#pragma once

#include "wire/queries.hpp"

#include <deque>

namespace rankdbg::agent {

class TraceBuffer {
public:
    // Beyond this the oldest go, which shows as a gap in the hits' numbers.
    static constexpr std::size_t capacity = 1000;

    void add(BreakpointId id, int hit, Answer values) {
        auto& log = logs_[id];
        log.emplace_back(hit, std::move(values));
        if (log.size() > capacity) {
            log.pop_front();
        }
    }

    // Each hit is a variable named by its number, so that ranks merge hit by hit.
    wire::Findings take(BreakpointId id, Rank rank) {
        wire::Findings findings;
        for (auto& [hit, values] : std::exchange(logs_[id], {})) {
            findings.variables.push_back({std::to_string(hit), {{RankSet(rank), std::move(values)}}});
        }
        return findings;
    }

private:
    std::map<BreakpointId, std::deque<std::pair<int, Answer>>> logs_;
};

} // namespace rankdbg::agent
