// The agent's end of the relay process.
#pragma once

#include "api/events.hpp"
#include "io/streams.hpp"
#include "rank_abi/handshake.hpp"

#include <deque>

namespace rankdbg::agent {

struct RelayProcess {
    int pid = 0;
    io::Fd socket;
};
// Forks, so call it before there is an event loop. The relay closes its copy of `unwanted`.
RelayProcess startRelay(int unwanted);

class OutputRelay {
public:
    OutputRelay(io::Loop& loop, RelayProcess process, std::function<void(event::Output)> onOutput);

    // The relay takes copies of the descriptors.
    bool add(Rank rank, const handshake::Descriptors& descriptors);
    // Done when all that the ranks have written so far has been handed over, or the relay is stuck.
    Task<> flush();
    void pause(bool paused) { paused ? reader_.pause() : reader_.resume(); }
    // A rank's child may hold its pipes open for ever.
    void kill();

private:
    void receive(std::string_view packet);

    io::Loop& loop_;
    RelayProcess process_;
    std::function<void(event::Output)> onOutput_;
    io::Reader reader_;
    std::deque<Promise<>> marks_;
};

} // namespace rankdbg::agent
