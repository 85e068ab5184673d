#include "wire/channel.hpp"

#include "io/files.hpp"

#include "base/durations.hpp"
#include <fmt/core.h>

namespace rankdbg::wire {

io::Duration heartbeatInterval(int graceSeconds) {
    return std::clamp<io::Duration>(std::chrono::seconds(graceSeconds) / 12, durations::shortestHeartbeat,
                                    durations::longestHeartbeat);
}

Task<> Channel::open(Contact contact, up::Hello hello) {
    const auto interval = heartbeatInterval(contact.graceSeconds);
    // The wait for the first unanswered heartbeat, and ending the ranks, both fit inside the grace time.
    Destination destination{contact.addresses, contact.port, contact.key,
                            std::chrono::seconds(contact.graceSeconds) - 3 * interval};
    if (contact.host == io::hostName()) {
        destination.addresses = {"127.0.0.1"};
    }
    const auto link = co_await connect(loop_, destination);
    if (!link) {
        lose(fmt::format("{} cannot reach the session on {}, port {} ({}). If the session still runs, "
                         "the network is in the way: use --inside.",
                         io::hostName(), contact.host, contact.port, link.error().message));
        co_return;
    }
    link_ = *link;
    link_->start({
        .onFrame =
            [this](std::string_view frame) {
                if (auto message = decode<Down>(frame)) {
                    listener_.onMessage(std::move(*message));
                }
            },
        .onClosed = [this](const std::string& reason) { lose("The session is gone: " + reason + "."); },
        .onDrained = [this] { drained(); },
    });
    link_->send(encode(Up(hello)));
    for (const auto& frame : std::exchange(waiting_, {})) {
        link_->send(frame);
    }
    beat(interval);
}

void Channel::send(const Up& message) {
    constexpr std::size_t mostQueued = std::size_t{256} << 10U;
    if (closed_) {
        return;
    }
    if (!link_) {
        waiting_.push_back(encode(message));
        return;
    }
    link_->send(encode(message));
    if (link_->queued() > mostQueued && !std::exchange(congested_, true)) {
        listener_.onCongested(true);
    }
}

Task<> Channel::flush() {
    const Promise<> flushed;
    if (closed_ || !link_ || link_->queued() == 0) {
        flushed.resolve();
    } else {
        flushes_.push_back(flushed);
    }
    return flushed.task();
}

void Channel::close() {
    closed_ = true;
    heartbeat_.cancel();
    if (link_) {
        link_->close();
    }
    drained();
}

void Channel::beat(io::Duration interval) {
    heartbeat_.start(interval, [this, interval] {
        link_->send({});
        beat(interval);
    });
}

void Channel::drained() {
    if (std::exchange(congested_, false)) {
        listener_.onCongested(false);
    }
    for (const auto& flushed : std::exchange(flushes_, {})) {
        flushed.resolve();
    }
}

void Channel::lose(const std::string& reason) {
    if (!closed_) {
        close();
        listener_.onLost(reason);
    }
}

} // namespace rankdbg::wire
