// What one rank's tracepoints have logged, until the session fetches it.
#pragma once

#include "wire/queries.hpp"

#include <deque>
#include <functional>
#include <span>

namespace rankdbg::agent {

// How to write the words that a stub has logged for one tracepoint.
struct TraceFormat {
    std::vector<std::string> expressions;
    std::vector<std::function<std::string(std::uint64_t)>> texts;
};

class TraceBuffer {
public:
    // Beyond a capacity that shrinks with the job's size, the oldest go.
    explicit TraceBuffer(int ranks);

    void add(BreakpointId id, std::int64_t hit, ValueText values);
    // The format must outlive the buffer.
    void add(BreakpointId id, std::int64_t hit, const TraceFormat& format,
             std::span<const std::uint64_t> words);
    // The oldest, and no more than make a small message.
    wire::answer::TraceState take(BreakpointId id);

private:
    // A stub's passes stay words until they are taken, since most of a hot loop's are dropped.
    struct Log {
        std::deque<std::pair<std::int64_t, const TraceFormat*>>
            hits; // without a format it is among the texts
        std::deque<std::uint64_t> words;
        std::deque<ValueText> texts;
        std::int64_t dropped = 0;

        void removeOldest();
        [[nodiscard]] ValueText oldest() const;
    };

    void append(Log& log, std::int64_t hit, const TraceFormat* format) const;

    std::size_t capacity_;
    std::map<BreakpointId, Log> logs_;
};

} // namespace rankdbg::agent
