// The job's end of a link to the session: typed messages, heartbeats, and a bound on what is queued.
//
// Heartbeats go one way. The session counts them to notice a frozen agent. This end relies on TCP's
// acknowledgements instead, so that a session suspended with Ctrl-Z does not lose its job.
#pragma once

#include "wire/contact.hpp"
#include "wire/link.hpp"
#include "wire/messages.hpp"

namespace rankdbg::wire {

// The session's host closes the link when the session dies, so only a network fault needs the grace time.
io::Duration heartbeatInterval(int graceSeconds);

class Channel {
public:
    struct Listener {
        std::function<void(Down)> onMessage;
        std::function<void(const std::string& reason)> onLost;
        // True: stop producing output until called with false.
        std::function<void(bool)> onCongested;
    };

    Channel(io::Loop& loop, Listener listener)
        : loop_(loop), listener_(std::move(listener)), heartbeat_(loop) {}

    // Messages sent meanwhile wait. A failure goes to onLost.
    Task<> open(Contact contact, up::Hello hello);
    void send(const Up& message);
    // Done when all that was sent has left, or the link is lost.
    Task<> flush();
    void close();
    [[nodiscard]] bool wasOpen() const { return link_ != nullptr; }

private:
    void beat(io::Duration interval);
    void drained();
    void lose(const std::string& reason);

    io::Loop& loop_;
    Listener listener_;
    io::Timer heartbeat_;
    std::shared_ptr<Link> link_;
    std::vector<std::string> waiting_;
    std::vector<Promise<>> flushes_;
    bool congested_ = false;
    bool closed_ = false;
};

} // namespace rankdbg::wire
