// The agent's end of the relay process.
#pragma once

#include "api/events.hpp"
#include "io/streams.hpp"
#include "rank_abi/handshake.hpp"

#include <deque>
#include <list>

namespace rankdbg::agent {

struct RelayProcess {
    int pid = 0;
    io::Fd socket;
};
// Forks, so call it before there is an event loop. The relay closes its copy of `unwanted`.
RelayProcess startRelay(int unwanted);

class OutputRelay {
public:
    struct Listener {
        std::function<void(event::Output)> onOutput;
        std::function<void(event::Notice)> onNotice;
    };

    OutputRelay(io::Loop& loop, RelayProcess process, Listener listener);

    // The relay takes copies of the descriptors.
    bool add(Rank rank, const handshake::Descriptors& descriptors);
    // Done when all that the ranks have written so far has been handed over, or the relay is stuck.
    Task<> flush();
    void pause(bool paused);
    // A rank's child may hold its pipes open for ever.
    void kill();

private:
    void receive(std::string_view packet);
    void takeOver();
    void read(Rank rank, Stream stream, io::Fd pipe);

    io::Loop& loop_;
    RelayProcess process_;
    Listener listener_;
    io::Reader reader_;
    std::deque<Promise<>> marks_;
    // The reading ends of the ranks' output. Without them the relay's death would kill the ranks by SIGPIPE.
    std::vector<std::tuple<Rank, Stream, io::Fd>> spares_;
    std::list<io::Reader> takenOver_;
    bool relayGone_ = false;
};

} // namespace rankdbg::agent
