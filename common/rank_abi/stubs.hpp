// What the agent, the preload library and the stubs that test conditions inside a rank share.
#pragma once

#include <array>
#include <cstdint>

namespace rankdbg::stubs {

// In the preload library. A thread that the agent sends to the entry serves the request, traps just before
// the end, and then jumps to `resumeAt` with every register as it was.
constexpr const char* library = "librankdbg-preload";
constexpr const char* requestSymbol = "rankdbg_stub_request";
constexpr const char* entrySymbol = "rankdbg_stub_service";
constexpr const char* endSymbol = "rankdbg_stub_service_end";

struct Request {
    std::uint64_t resumeAt;
    std::uint64_t address; // of new room for code; it becomes 0 if that is taken
    std::uint64_t size;    // 0 asks for Shared instead
    std::uint64_t shared;  // the answer to that: its address, or 0
    std::int32_t file;     // and its descriptor, which the next request closes
    std::uint8_t off;      // no debugger is left, so stubs pass at once
};

// Where a thread goes on that traps or faults in [from, to) with no debugger.
struct Recovery {
    std::uint64_t from;
    std::uint64_t to;
    std::uint64_t resume;
};

// One pass of a place with tracepoints.
struct Pass {
    std::uint64_t sequence; // its number in the ring plus 1, written last
    std::uint32_t layout;   // tells the agent what the words are
    std::uint32_t held;     // a bit for each tracepoint whose condition held
    std::array<std::uint64_t, 14> words;
};

// Both processes map it, so it outlives the rank. Untouched pages cost nothing.
struct Shared {
    std::uint64_t recoveryCount;
    std::array<Recovery, 98304> recoveries;
    std::array<std::int64_t, 32768> passesLeft; // of ignore counts; a stub traps once its own is negative
    alignas(64) std::uint64_t head;             // how many passes the ring has ever taken
    std::uint64_t limit;                        // a stub traps instead of passing this
    alignas(64) std::array<Pass, 32768> ring;
};

// So many threads may have seen room in the ring at once.
constexpr std::uint64_t ringSlack = 4096;

} // namespace rankdbg::stubs
