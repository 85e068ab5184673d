// Brings what one rank's stubs have counted and logged into the agent's own books.
#pragma once

#include "agent/breakpoints/breakpoints.hpp"
#include "agent/breakpoints/trace_buffer.hpp"
#include "agent/patches/stub_memory.hpp"

namespace rankdbg::agent {

class StubCounts {
public:
    // The tracepoints of one site, in the order of a pass's words.
    using Layout = std::vector<std::pair<BreakpointId, TraceFormat>>;

    StubCounts(const StubMemory& memory, Breakpoints& breakpoints, TraceBuffer& traces, Rank rank)
        : memory_(memory), breakpoints_(breakpoints), traces_(traces), rank_(rank) {}

    // Where the stubs of a breakpoint find how many more hits they may ignore. Nothing if there is no room.
    std::optional<mi::Address> counterOf(BreakpointId id);
    std::uint32_t numberOf(mi::Address site, Layout layout);

    // Hits and ignore counts are exact while `use` runs, and it may change them. Meanwhile a stub that would
    // ignore a hit traps instead.
    void settle(const std::function<void()>& use = [] {});

private:
    struct Counter {
        std::size_t index = 0;
        std::int64_t granted = 0;
    };

    void drainRing(stubs::Shared& shared);

    const StubMemory& memory_;
    Breakpoints& breakpoints_;
    TraceBuffer& traces_;
    Rank rank_;
    std::map<BreakpointId, Counter> counters_;
    std::deque<Layout> layouts_;
    std::map<std::pair<mi::Address, std::vector<BreakpointId>>, std::uint32_t> numbers_;
    std::uint64_t drained_ = 0;
};

} // namespace rankdbg::agent
