#include "cli/remote/questions.hpp"

#include "io/files.hpp"
#include "rank_abi/handshake.hpp"
#include "wire/contact.hpp"

#include <sys/un.h>

namespace rankdbg::cli::remote {
namespace {

// The first byte of a question.
enum class Asked : char { Secret = 's', Open = 'o', Nothing = 'n' };

// In the abstract namespace, which has no permissions, so each end checks the other's uid.
template <class Call>
io::Fd socketNamed(const std::string& name, Call bindOrConnect) {
    sockaddr_un address{.sun_family = AF_UNIX};
    name.copy(&address.sun_path[1], sizeof address.sun_path - 1);
    io::Fd socket(::socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0));
    return bindOrConnect(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0
               ? std::move(socket)
               : io::Fd();
}

std::string receivePacket(const io::Fd& socket) {
    constexpr std::size_t longest = 16384;
    std::string bytes(longest, '\0');
    const auto count = TEMP_FAILURE_RETRY(::recv(socket.get(), bytes.data(), bytes.size(), 0));
    return bytes.substr(0, static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
}

} // namespace

int askpass(const std::string& socketName, const std::string& question) {
    const auto hint = io::environmentVariable("SSH_ASKPASS_PROMPT");
    const bool open = hint == "confirm" || question.find("(yes/no") != std::string::npos ||
                      question.starts_with("Please type 'yes'");
    const auto kind = hint == "none" ? Asked::Nothing : open ? Asked::Open : Asked::Secret;
    const auto link = socketNamed(socketName, ::connect);
    if (!handshake::peerOf(link.get()).ours ||
        !io::writeAll(link.get(), static_cast<char>(kind) + question)) {
        return 1;
    }
    const auto answer = receivePacket(link);
    return !answer.empty() && io::writeAll(STDOUT_FILENO, answer) ? 0 : 1;
}

Questions::Questions(io::Loop& loop, std::function<void(const Event&)> tell)
    : tell_(std::move(tell)), name_("rankdbg-ask-" + wire::randomHex(16)),
      listener_(socketNamed(name_, ::bind)), watch_(loop, listener_.get(), io::Watch::For::Reading) {
    ::listen(listener_.get(), SOMAXCONN);
    watch_.once([this] { accept(); });
}

void Questions::prepare(io::Launch& ssh) const {
    ssh.environment[askpassVariable] = name_;
    ssh.environment["SSH_ASKPASS"] = io::installedFile("bin/rankdbg");
    ssh.environment["SSH_ASKPASS_REQUIRE"] = "force";
    ssh.environment["DISPLAY"] =
        io::environmentVariable("DISPLAY").value_or("none"); // OpenSSH before 8.4 wants one
}

void Questions::accept() {
    watch_.once([this] { accept(); });
    io::Fd asker(::accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC));
    const auto said = handshake::peerOf(asker.get()).ours ? receivePacket(asker) : "";
    if (said.starts_with(static_cast<char>(Asked::Nothing))) {
        tell_(event::Notice{Severity::Warning, said.substr(1)});
    } else if (!said.empty()) {
        asker_ = std::move(asker);
        tell_(event::Question{++number_, said.substr(1), said.starts_with(static_cast<char>(Asked::Secret))});
    }
}

void Questions::answer(std::string_view text) {
    io::writeAll(asker_.get(), std::string(text) + '\n');
    drop();
}

} // namespace rankdbg::cli::remote
