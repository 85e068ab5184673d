// What one rank's tracepoints have logged, until the session fetches it.
#pragma once

#include "api/answers.hpp"

#include <deque>

namespace rankdbg::agent {

class TraceBuffer {
public:
    // Beyond this the oldest go, which shows as a gap in the hits' numbers.
    static constexpr std::size_t capacity = 1000;

    void add(BreakpointId id, int hit, ValueText values) {
        auto& log = logs_[id];
        log.emplace_back(hit, std::move(values));
        if (log.size() > capacity) {
            log.pop_front();
        }
    }

    // Each hit is a variable named by its number, so that ranks merge hit by hit.
    std::vector<Variable> take(BreakpointId id, Rank rank) {
        std::vector<Variable> hits;
        for (auto& [hit, values] : std::exchange(logs_[id], {})) {
            hits.push_back({std::to_string(hit), {{RankSet(rank), std::move(values)}}});
        }
        return hits;
    }

private:
    std::map<BreakpointId, std::deque<std::pair<int, ValueText>>> logs_;
};

} // namespace rankdbg::agent
