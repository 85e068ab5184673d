// Joins the equal lines of different ranks, and keeps each rank's own lines in their order.
#pragma once

#include "api/events.hpp"

#include <set>

namespace rankdbg::session {

class LineMerger {
public:
    void add(Rank rank, Stream stream, std::string_view text);
    [[nodiscard]] std::size_t bytes() const { return bytes_; }
    // Everything so far. The parts of a line that was not whole by then merge with nothing.
    std::vector<event::Output> take();

private:
    struct Line {
        Stream stream = Stream::Stdout;
        std::string text;
        std::size_t arrival = 0;
        bool begun = false; // its start has been taken already
    };

    std::map<Rank, std::vector<Line>> lines_;
    std::set<std::pair<Rank, Stream>> unfinished_;
    std::size_t bytes_ = 0;
};

} // namespace rankdbg::session
