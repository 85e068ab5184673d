// Frames over TLS 1.3 with a pre-shared key. A Link exists only after both ends have proved the key.
#pragma once

#include "base/result.hpp"
#include "io/loop.hpp"

#include <string>
#include <vector>

namespace rankdbg::wire {

constexpr std::size_t largestFrame = std::size_t{64} << 20U;

class Link {
public:
    struct Listener {
        std::function<void(std::string_view)> onFrame;
        std::function<void(const std::string& reason)> onClosed;
        io::Callback onDrained; // all that was queued has been written
    };

    virtual ~Link() = default;
    virtual void start(Listener listener) = 0;
    virtual void send(std::string_view frame) = 0;
    [[nodiscard]] virtual std::size_t queued() const = 0;
    // Drops what is queued. The listener hears nothing more.
    virtual void close() = 0;
};

class Server {
public:
    using OnLink = std::function<void(std::shared_ptr<Link>)>;
    // Listens on a port of the system's choosing: on loopback alone, or on every address.
    static Result<std::unique_ptr<Server>> open(io::Loop& loop, const std::string& key, bool loopbackOnly,
                                                OnLink onLink);
    virtual ~Server() = default;
    [[nodiscard]] virtual int port() const = 0;
};

struct Destination {
    std::vector<std::string> addresses;
    int port = 0;
    std::string key;
    io::Duration patience{}; // how long sent data may go unacknowledged before the link counts as lost
};

// Tries all the addresses at once, and keeps the first that proves the key.
Task<Result<std::shared_ptr<Link>>> connect(io::Loop& loop, const Destination& destination);

} // namespace rankdbg::wire
