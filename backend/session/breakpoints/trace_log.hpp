// Fetches what tracepoints have logged: now and then while ranks run, and before each stop is told.
#pragma once

#include "session/breakpoints/breakpoint_list.hpp"

namespace rankdbg::session {

class TraceLog {
public:
    TraceLog(io::Loop& loop, NodeLinks& nodes, const RankTable& table, const BreakpointList& breakpoints,
             Emit emit)
        : nodes_(nodes), table_(table), breakpoints_(breakpoints), emit_(std::move(emit)), timer_(loop) {}

    // Done at once if there is no tracepoint.
    Task<> fetch();
    // For when ranks start to run, or get a tracepoint.
    void follow();

private:
    Task<bool> fetchSome(BreakpointId number);

    NodeLinks& nodes_;
    const RankTable& table_;
    const BreakpointList& breakpoints_;
    Emit emit_;
    io::Timer timer_;
    std::optional<Task<>> latest_; // the last fetch that has begun
};

} // namespace rankdbg::session
