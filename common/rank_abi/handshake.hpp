// What a rank and its node's agent say to each other, over a SOCK_SEQPACKET socket in the abstract
// namespace. That namespace has no permissions, so each end checks the other's uid.
//
//   agent: Welcome     rank: Introduction, with four descriptors     agent: Decision
#pragma once

#include <array>
#include <cerrno>
#include <cstring>
#include <sys/socket.h>
#include <unistd.h>

namespace rankdbg::handshake {

// The environment that the session gives the job.
constexpr const char* socketVariable = "RANKDBG_SOCKET";
constexpr const char* agentVariable = "RANKDBG_AGENT";
constexpr const char* contactVariable = "RANKDBG_CONTACT";
constexpr const char* runVariable = "RANKDBG_RUN";
constexpr const char* startAtMainVariable = "RANKDBG_START_AT_MAIN";

// Beside the contact file: the variables for Open MPI to forward, and the sign that the user has detached.
constexpr const char* forwardingSuffix = ".forward";
constexpr const char* detachedSuffix = ".detached";

// An array in the preload library, with the address of each signal's handler.
constexpr const char* handlersSymbol = "rankdbg_signal_handlers";

// The rank that starts the agent hands it the listening socket as this descriptor.
constexpr int listenerFd = 3;

struct Welcome {
    int agentPid = 0;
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

// The peer's pid, or 0 if it belongs to another user.
inline int trustedPeer(int socket) {
    ucred peer{};
    socklen_t length = sizeof peer;
    const bool known = ::getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &length) == 0;
    return known && peer.uid == ::geteuid() ? peer.pid : 0;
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
