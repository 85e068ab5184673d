// What a rank and its node's agent say to each other, over a SOCK_SEQPACKET socket in the abstract
// namespace. That namespace has no permissions, so each end checks the other's uid.
//
//   agent: Welcome     rank: Introduction, with four descriptors     agent: Decision
#pragma once

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

namespace rankdbg::handshake {

// The environment that the session gives the job.
constexpr const char* socketVariable = "RANKDBG_SOCKET";
constexpr const char* agentVariable = "RANKDBG_AGENT";
constexpr const char* contactVariable = "RANKDBG_CONTACT";
constexpr const char* runVariable = "RANKDBG_RUN";
constexpr const char* startAtMainVariable = "RANKDBG_START_AT_MAIN";

// Files beside the contact file. The session makes them, since a node may be unable to.
constexpr const char* forwardingSuffix = ".forward"; // the variables for Open MPI to forward
constexpr const char* detachedSuffix = ".detached";  // the sign that the user has detached
constexpr const char* lostSuffix = ".lost";          // a sentence on who kept the library from a program
constexpr const char* reachedSuffix = ".reached";    // the last program of rank 0 that had the library

// An array in the preload library, with the address of each signal's handler.
constexpr const char* handlersSymbol = "rankdbg_signal_handlers";

// The rank that starts the agent hands it the listening socket as this descriptor.
constexpr int listenerFd = 3;

struct Welcome {
    int agentPid = 0;    // 0 if the rank's PID namespace has no number for the agent
    bool visible = true; // whether the agent's has one for the rank
};

struct Introduction {
    int rank = 0;
    int size = 1;
    int thread = 0;          // the kernel's id of the thread that waits
    bool beforeMain = false; // otherwise it waits at the end of MPI_Init
    int libraries = 0;       // loaded before MPI_Init, if it was called
    std::array<char, 128> world{};
    std::array<char, 4096> program{}; // only if the process is yet to exec it
};

// The reading ends of the rank's new stdout and stderr, then its original stdout and stderr.
using Descriptors = std::array<int, 4>;

struct Decision {
    enum class Kind { Proceed, Label, Fail };
    Kind kind = Kind::Proceed;
    std::array<char, 1024> message{}; // why it fails
};

struct Peer {
    bool ours = false; // it belongs to this user
    int pid = 0;       // 0 if it is outside our PID namespace
};

// The id under which a user namespace shows every user that it does not map.
inline uid_t overflowUid() {
    std::array<char, 16> text = {"65534"};
    const int file = ::open("/proc/sys/kernel/overflowuid", O_RDONLY | O_CLOEXEC);
    [[maybe_unused]] const auto count = ::read(file, text.data(), text.size() - 1);
    ::close(file);
    return static_cast<uid_t>(std::strtoul(text.data(), nullptr, 10));
}

inline Peer peerOf(int socket) {
    ucred peer{};
    socklen_t length = sizeof peer;
    if (::getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &length) != 0 || peer.uid != ::geteuid()) {
        return {};
    }
    // That id proves nothing. The right to signal a process is judged by the real ids.
    return {peer.uid != overflowUid() || (peer.pid > 0 && ::kill(peer.pid, 0) == 0), peer.pid};
}

template <class Message>
bool send(int socket, Message message, const Descriptors* descriptors = nullptr) {
    iovec body{&message, sizeof message};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(Descriptors))> control{};
    msghdr header{.msg_iov = &body, .msg_iovlen = 1};
    if (descriptors != nullptr) {
        header.msg_control = control.data();
        header.msg_controllen = control.size();
        cmsghdr* rights = CMSG_FIRSTHDR(&header);
        rights->cmsg_len = CMSG_LEN(sizeof(Descriptors));
        rights->cmsg_level = SOL_SOCKET;
        rights->cmsg_type = SCM_RIGHTS;
        std::memcpy(CMSG_DATA(rights), descriptors, sizeof(Descriptors));
    }
    return TEMP_FAILURE_RETRY(::sendmsg(socket, &header, MSG_NOSIGNAL)) == sizeof message;
}

// Leaves the descriptors as they were if the message brought none.
template <class Message>
bool receive(int socket, Message& message, Descriptors* descriptors = nullptr) {
    iovec body{&message, sizeof message};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(Descriptors))> control{};
    msghdr header{.msg_iov = &body, .msg_iovlen = 1};
    if (descriptors != nullptr) {
        header.msg_control = control.data();
        header.msg_controllen = control.size();
    }
    if (TEMP_FAILURE_RETRY(::recvmsg(socket, &header, MSG_CMSG_CLOEXEC)) != sizeof message) {
        return false;
    }
    const cmsghdr* rights = CMSG_FIRSTHDR(&header);
    if (descriptors != nullptr && rights != nullptr && rights->cmsg_len == CMSG_LEN(sizeof(Descriptors))) {
        std::memcpy(descriptors, CMSG_DATA(rights), sizeof(Descriptors));
    }
    return true;
}

} // namespace rankdbg::handshake
