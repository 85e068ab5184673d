#include "agent/node/relay_process.hpp"

#include "io/streams.hpp"
#include "rank_abi/handshake.hpp"

#include <poll.h>
#include <sys/ioctl.h>

namespace rankdbg::agent {
namespace {

struct Route {
    RelayHeader header;
    io::Fd pipe;
    io::Fd original;
};

class Relay {
public:
    explicit Relay(io::Fd agent) : agent_(std::move(agent)) {}

    void run() {
        while (agent_ || !routes_.empty()) {
            std::vector<pollfd> waits;
            waits.reserve(routes_.size() + 1);
            for (const auto& route : routes_) {
                waits.push_back({route.pipe.get(), POLLIN, 0});
            }
            waits.push_back({agent_.get(), POLLIN, 0});
            if (::poll(waits.data(), waits.size(), -1) < 0) {
                continue;
            }
            for (std::size_t i = 0; i + 1 < waits.size(); ++i) {
                if (waits[i].revents != 0) {
                    copy(routes_[i]);
                }
            }
            // Launchers wait until the originals are closed.
            std::erase_if(routes_, [](const Route& route) { return !route.pipe; });
            if (waits.back().revents != 0) {
                obey();
            }
        }
    }

private:
    void obey() {
        Rank rank;
        handshake::Descriptors fds = {-1, -1, -1, -1};
        if (!handshake::receive(agent_.get(), rank, &fds)) {
            agent_.reset();
        } else if (rank == relayMark) {
            for (auto& route : routes_) {
                drain(route);
            }
            tell({relayMark}, {});
        } else if (fds[0] >= 0) {
            routes_.push_back({{rank, Stream::Stdout}, io::Fd(fds[0]), io::Fd(fds[2])});
            routes_.push_back({{rank, Stream::Stderr}, io::Fd(fds[1]), io::Fd(fds[3])});
        }
    }

    // What has been written so far. A terminal counts only the first 4 KB of what it holds.
    void drain(Route& route) {
        constexpr int mostInTerminal = 128 * 1024;
        int waiting = mostInTerminal;
        if (::isatty(route.pipe.get()) == 0) {
            ::ioctl(route.pipe.get(), FIONREAD, &waiting);
        }
        for (pollfd ready{route.pipe.get(), POLLIN, 0};
             waiting > 0 && route.pipe && ::poll(&ready, 1, 0) > 0;) {
            waiting -= copy(route);
        }
    }

    int copy(Route& route) {
        const auto count = ::read(route.pipe.get(), buffer_.data(), buffer_.size());
        if (count <= 0) {
            route.pipe.reset();
            return 0;
        }
        const std::string_view bytes(buffer_.data(), static_cast<std::size_t>(count));
        // The agent first: the session recognises the launcher's copy by having seen this one.
        tell(route.header, bytes);
        io::writeAll(route.original.get(), bytes);
        return static_cast<int>(count);
    }

    void tell(RelayHeader header, std::string_view bytes) {
        std::string packet(reinterpret_cast<const char*>(&header), sizeof header);
        packet += bytes;
        ::send(agent_.get(), packet.data(), packet.size(), MSG_NOSIGNAL);
    }

    io::Fd agent_;
    std::vector<Route> routes_;
    std::array<char, 32768> buffer_{};
};

} // namespace

void runRelay(io::Fd agent) {
    Relay(std::move(agent)).run();
}

} // namespace rankdbg::agent
