// Sends the program its standard input through the supervisor, no faster than the program takes it.
#pragma once

#include "io/streams.hpp"
#include "session/nodes/node_links.hpp"

namespace rankdbg::session {

class InputFeed {
public:
    InputFeed(io::Loop& loop, NodeLinks& nodes) : loop_(loop), nodes_(nodes) {}

    // Passes on all that the descriptor holds, and then its end. A second run gets only the end.
    void start(int descriptor);
    // The supervisor has handed on all that it was sent.
    void taken();

private:
    io::Loop& loop_;
    NodeLinks& nodes_;
    std::optional<io::Reader> reader_;
    bool ended_ = false;
};

} // namespace rankdbg::session
