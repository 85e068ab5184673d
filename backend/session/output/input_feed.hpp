// Sends the program its standard input through the supervisor, no faster than the program takes it.
#pragma once

#include "io/streams.hpp"
#include "session/fleet.hpp"

namespace rankdbg::session {

class InputFeed {
public:
    InputFeed(io::Loop& loop, Fleet& fleet) : loop_(loop), fleet_(fleet) {}

    // Passes on all that the descriptor holds, and then its end. A second run gets only the end.
    void start(int descriptor);
    // The supervisor has handed on all that it was sent.
    void taken();

private:
    io::Loop& loop_;
    Fleet& fleet_;
    std::optional<io::Reader> reader_;
    bool ended_ = false;
};

} // namespace rankdbg::session
