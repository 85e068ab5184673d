// Cuts what `rankdbg serve` writes into lines, and decodes them. It shares nothing with the Client, so it may
// run on a thread of its own.
#pragma once

#include "api/events.hpp"

namespace rankdbg::client {

struct DecodedEvent {
    Event event;
    std::size_t bytes = 0; // of its line
};

class EventDecoder {
public:
    // The watch of $rank has a group for every rank at every stop, and says nothing new.
    enum class RankWatch { Keep, Skip };

    explicit EventDecoder(RankWatch rankWatch = RankWatch::Keep) : rankWatch_(rankWatch) {}

    // The events whose lines these bytes complete. A line that is no event is skipped: a login script's
    // greeting, or an event of a newer rankdbg, is no reason to stop.
    std::vector<DecodedEvent> feed(std::string_view bytes);
    // At the end of the stream, whose last line may lack its newline. The decoder can then take another.
    std::vector<DecodedEvent> finish() { return feed("\n"); }

private:
    RankWatch rankWatch_;
    std::string unfinished_;
};

} // namespace rankdbg::client
