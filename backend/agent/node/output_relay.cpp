#include "agent/node/output_relay.hpp"

#include "agent/node/relay_process.hpp"

#include "base/durations.hpp"
#include <csignal>
#include <poll.h>
#include <sys/prctl.h>

namespace rankdbg::agent {
namespace {

Task<> resolveAfter(io::Loop& loop, io::Duration delay, Promise<> promise) {
    co_await loop.sleep(delay);
    promise.resolve();
}

} // namespace

RelayProcess startRelay(int unwanted) {
    std::array<int, 2> ends{-1, -1};
    ::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data());
    io::Fd ours(ends[0]);
    io::Fd theirs(ends[1]);
    const int pid = ::fork();
    if (pid == 0) {
        ours.reset();
        ::close(unwanted);
        ::prctl(PR_SET_NAME, "rankdbg-relay");
        (void)std::signal(SIGPIPE, SIG_IGN);
        runRelay(std::move(theirs));
        ::_exit(0);
    }
    return {pid, std::move(ours)};
}

OutputRelay::OutputRelay(io::Loop& loop, RelayProcess process, std::function<void(event::Output)> onOutput)
    : loop_(loop), process_(std::move(process)), onOutput_(std::move(onOutput)),
      reader_(
          loop, io::duplicate(process_.socket.get()), [this](std::string_view packet) { receive(packet); },
          nullptr) {}

bool OutputRelay::add(Rank rank, const handshake::Descriptors& descriptors) {
    return handshake::send(process_.socket.get(), rank, &descriptors);
}

Task<> OutputRelay::flush() {
    const Promise<> flushed;
    pollfd room{process_.socket.get(), POLLOUT, 0};
    if (::poll(&room, 1, 0) > 0 && handshake::send(process_.socket.get(), relayMark)) {
        marks_.push_back(flushed);
        resolveAfter(loop_, durations::relayFlush, flushed);
    } else {
        flushed.resolve();
    }
    return flushed.task();
}

void OutputRelay::kill() {
    // It is our child and never reaped, so its pid cannot have been reused.
    if (process_.pid > 0) {
        ::kill(process_.pid, SIGKILL);
    }
}

void OutputRelay::receive(std::string_view packet) {
    RelayHeader header;
    std::memcpy(&header, packet.data(), std::min(sizeof header, packet.size()));
    if (header.rank != relayMark) {
        onOutput_({RankSet(header.rank), header.stream, std::string(packet.substr(sizeof header))});
    } else if (!marks_.empty()) {
        const auto mark = marks_.front();
        marks_.pop_front();
        mark.resolve();
    }
}

} // namespace rankdbg::agent
