#include "guard/session_link.hpp"

#include "io/streams.hpp"

#include <array>
#include <csignal>
#include <poll.h>
#include <sys/signalfd.h>

namespace rankdbg::launcher {

SessionLink::SessionLink() {
    for (const int ignored : {SIGHUP, SIGINT, SIGQUIT, SIGPIPE}) {
        (void)std::signal(ignored, SIG_IGN);
    }
    sigset_t signals{};
    ::sigemptyset(&signals);
    ::sigaddset(&signals, SIGTERM);
    ::sigaddset(&signals, SIGCHLD);
    ::sigprocmask(SIG_BLOCK, &signals, nullptr);
    signals_.reset(::signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK));
}

std::optional<Order> SessionLink::receiveOrder() {
    while (channel_) {
        readChannel();
        if (auto order = takeOrder(received_)) {
            obeyReceived();
            return *order ? std::optional(std::move(**order)) : std::nullopt;
        }
    }
    return std::nullopt;
}

void SessionLink::send(const Report& report) {
    if (channel_) {
        io::writeAll(channel_.get(), encodeFrame(report));
    }
}

void SessionLink::notify(Severity severity, std::string text) {
    send({.notice = event::Notice{.severity = severity, .text = std::move(text)}});
}

void SessionLink::wait(Clock::duration limit, int other) {
    std::array<pollfd, 3> sources{
        {{channel_.get(), POLLIN, 0}, {signals_.get(), POLLIN, 0}, {other, POLLIN, 0}}};
    const auto milliseconds = std::chrono::ceil<std::chrono::milliseconds>(std::max(limit, {}));
    ::poll(sources.data(), sources.size(), static_cast<int>(milliseconds.count()));
    if (sources[0].revents != 0) {
        readChannel();
        obeyReceived();
    }
    signalfd_siginfo signal{};
    while (::read(signals_.get(), &signal, sizeof signal) > 0) {
        if (signal.ssi_signo == SIGTERM) {
            obey(Instruction::Cancel);
        }
    }
}

void SessionLink::readChannel() {
    std::array<char, 4096> buffer{};
    if (const auto count = ::read(channel_.get(), buffer.data(), buffer.size()); count > 0) {
        received_.append(buffer.data(), static_cast<std::size_t>(count));
    } else if (count == 0 || errno != EINTR) {
        channel_.reset();
        obey(Instruction::Cancel);
    }
}

void SessionLink::obeyReceived() {
    for (const char byte : std::exchange(received_, {})) {
        obey(static_cast<Instruction>(byte));
    }
}

void SessionLink::obey(Instruction instruction) {
    if (instruction == Instruction::Refresh) {
        heard_ = refresh_ = true;
        return;
    }
    lastWord_ = lastWord_.value_or(instruction);
    cancelRequest_ = cancelWanted();
}

} // namespace rankdbg::launcher
