#include "agent/node/output_relay.hpp"

#include "agent/node/relay_process.hpp"
#include "base/durations.hpp"
#include "io/files.hpp"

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

OutputRelay::OutputRelay(io::Loop& loop, RelayProcess process, Listener listener)
    : loop_(loop), process_(std::move(process)), listener_(std::move(listener)),
      reader_(
          loop, io::duplicate(process_.socket.get()), [this](std::string_view packet) { receive(packet); },
          [this] { takeOver(); }) {}

bool OutputRelay::add(Rank rank, const handshake::Descriptors& descriptors) {
    if (!handshake::send(process_.socket.get(), rank, &descriptors)) {
        return false;
    }
    spares_.emplace_back(rank, Stream::Stdout, io::duplicate(descriptors[0]));
    spares_.emplace_back(rank, Stream::Stderr, io::duplicate(descriptors[1]));
    return true;
}

void OutputRelay::takeOver() {
    if (std::exchange(relayGone_, true)) {
        return;
    }
    listener_.onNotice(
        {Severity::Warning,
         "rankdbg-relay, which passes on the ranks' output, was killed on " + io::hostName() +
             ". The job goes on. The session still gets that output, but the launcher and the "
             "job's output file do not, and a rank that writes after `detach` will get SIGPIPE."});
    for (auto& [rank, stream, pipe] : std::exchange(spares_, {})) {
        read(rank, stream, std::move(pipe));
    }
}

void OutputRelay::read(Rank rank, Stream stream, io::Fd pipe) {
    const auto onData = [this, rank, stream](std::string_view bytes) {
        listener_.onOutput({RankSet(rank), stream, std::string(bytes)});
    };
    takenOver_.emplace_back(loop_, std::move(pipe), onData, nullptr);
}

void OutputRelay::pause(bool paused) {
    paused ? reader_.pause() : reader_.resume();
    for (auto& reader : takenOver_) {
        paused ? reader.pause() : reader.resume();
    }
}

Task<> OutputRelay::flush() {
    for (auto& reader : takenOver_) {
        reader.drain();
    }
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
    relayGone_ = true;
    // It is our child and never reaped, so its pid cannot have been reused.
    if (process_.pid > 0) {
        ::kill(process_.pid, SIGKILL);
    }
}

void OutputRelay::receive(std::string_view packet) {
    RelayHeader header;
    std::memcpy(&header, packet.data(), std::min(sizeof header, packet.size()));
    if (header.rank != relayMark) {
        listener_.onOutput({RankSet(header.rank), header.stream, std::string(packet.substr(sizeof header))});
    } else if (!marks_.empty()) {
        const auto mark = marks_.front();
        marks_.pop_front();
        mark.resolve();
    }
}

} // namespace rankdbg::agent
