#include "agent/node/rank_listener.hpp"
#include "io/process_facts.hpp"
#include "symbols/program.hpp"

#include <filesystem>

namespace rankdbg::agent {

ArrivingRank::ArrivingRank(io::Loop& loop, io::Fd socket, int pid)
    : loop_(loop), socket_(std::move(socket)), pid_(pid) {
    handshake::send(socket_.get(), handshake::Welcome{io::hasOwnPids(pid) ? 0 : ::getpid()});
}

Task<std::optional<Identity>> ArrivingRank::introduction() {
    const Promise<> readable;
    io::Watch watch(loop_, socket_.get(), io::Watch::For::Reading);
    watch.once([readable] { readable.resolve(); });
    co_await readable.task();

    handshake::Introduction said;
    handshake::Descriptors fds = {-1, -1, -1, -1};
    if (!handshake::receive(socket_.get(), said, &fds)) {
        co_return std::nullopt;
    }
    for (std::size_t i = 0; i < fds.size(); ++i) {
        descriptors_[i].reset(fds[i]);
    }
    said.world.back() = said.program.back() = '\0';
    Identity identity{Rank{said.rank},     said.size,        pid_, said.thread, said.beforeMain,
                      said.program.data(), said.world.data()};
    identity.thread = io::hasOwnPids(pid_) ? io::outerThreadId(pid_, said.thread) : said.thread;
    identity.ownLibraries = said.libraries > 0 ? std::optional(said.libraries) : std::nullopt;
    if (identity.program.empty()) {
        identity.program = programOf(pid_);
    }
    co_return identity;
}

std::optional<handshake::Descriptors> ArrivingRank::descriptors() const {
    if (!descriptors_[0]) {
        return std::nullopt;
    }
    return {{descriptors_[0].get(), descriptors_[1].get(), descriptors_[2].get(), descriptors_[3].get()}};
}

void ArrivingRank::dismiss(handshake::Decision::Kind kind, std::string_view message) {
    handshake::Decision decision{.kind = kind};
    message.copy(decision.message.data(), decision.message.size() - 1);
    handshake::send(socket_.get(), decision);
    descriptors_ = {};
}

RankListener::RankListener(io::Loop& loop, io::Fd listener,
                           std::function<void(std::shared_ptr<ArrivingRank>)> onVisitor)
    : loop_(loop), listener_(std::move(listener)), watch_(loop, listener_.get(), io::Watch::For::Reading),
      onVisitor_(std::move(onVisitor)) {
    ::listen(listener_.get(), SOMAXCONN); // again, so that ranks see us as their peer and not our starter
    watch_.once([this] { accept(); });
}

void RankListener::accept() {
    watch_.once([this] { accept(); });
    io::Fd socket(::accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC));
    if (const auto peer = handshake::peerOf(socket.get()); peer.ours && peer.pid != 0) {
        onVisitor_(std::make_shared<ArrivingRank>(loop_, std::move(socket), peer.pid));
    } else if (peer.ours) {
        handshake::send(socket.get(), handshake::Welcome{.visible = false});
    }
}

std::string programOf(int pid) {
    std::error_code ignored;
    return symbols::pathInProcess(
        pid, std::filesystem::read_symlink("/proc/" + std::to_string(pid) + "/exe", ignored));
}

} // namespace rankdbg::agent
