#include "preload/rendezvous.hpp"

#include "rank_abi/rank_variables.hpp"

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <fcntl.h>
#include <spawn.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <termios.h>

namespace rankdbg::preload {
namespace {

[[noreturn]] void die(const char* what, const char* detail = "") {
    ::dprintf(STDERR_FILENO, "rankdbg: %s%s\n", what, detail);
    ::_exit(1);
}

const char* variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

struct Address {
    sockaddr_un name{.sun_family = AF_UNIX};
    socklen_t length = 0;

    Address() {
        std::strncpy(&name.sun_path[1], variable(handshake::socketVariable), sizeof name.sun_path - 2);
        length = static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + 1 + std::strlen(&name.sun_path[1]));
    }
    [[nodiscard]] const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&name); }
};

// The agent gets none of the libraries preloaded into the job, such as a sanitizer or a profiler.
char** environmentWithoutPreload() {
    std::size_t count = 0;
    while (environ[count] != nullptr) {
        ++count;
    }
    auto** kept = static_cast<char**>(std::calloc(count + 1, sizeof(char*)));
    for (std::size_t from = 0, to = 0; kept != nullptr && from < count; ++from) {
        if (std::strncmp(environ[from], "LD_PRELOAD=", std::strlen("LD_PRELOAD=")) != 0) {
            kept[to++] = environ[from];
        }
    }
    return kept;
}

void startAgent(int listener) {
    posix_spawn_file_actions_t actions{};
    ::posix_spawn_file_actions_init(&actions);
    // The listener is copied first, since a dup2 onto the same number would leave close-on-exec set.
    const int copy = ::fcntl(listener, F_DUPFD_CLOEXEC, handshake::listenerFd + 1);
    ::posix_spawn_file_actions_adddup2(&actions, copy, handshake::listenerFd);
    std::array<char*, 2> arguments = {const_cast<char*>(variable(handshake::agentVariable)), nullptr};
    char** environment = environmentWithoutPreload();
    pid_t pid = 0;
    const int error = ::posix_spawn(&pid, arguments[0], &actions, nullptr, arguments.data(), environment);
    if (error != 0) {
        die("cannot start the agent. Install rankdbg in a folder that every node can read: ", arguments[0]);
    }
    ::posix_spawn_file_actions_destroy(&actions);
    std::free(static_cast<void*>(environment));
    ::close(copy);
    // The agent forks and its first process exits at once, so the program never meets a child of ours.
    int status = 0;
    if (TEMP_FAILURE_RETRY(::waitpid(pid, &status, 0)) == pid && status != 0) {
        die("the agent cannot run on this node: ", arguments[0]);
    }
}

// The reading and the writing end of what replaces a standard descriptor. A terminal, such as Open MPI gives
// its ranks, is replaced by a terminal, since programs ask `isatty`.
bool openStandIn(int original, std::array<int, 2>& ends) {
    if (termios modes{}; ::tcgetattr(original, &modes) == 0) {
        std::array<char, 64> name{};
        ends[0] = ::posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
        if (::unlockpt(ends[0]) == 0 && ::ptsname_r(ends[0], name.data(), name.size()) == 0) {
            ends[1] = ::open(name.data(), O_RDWR | O_NOCTTY | O_CLOEXEC);
        }
        modes.c_oflag &= ~static_cast<tcflag_t>(OPOST); // the original does that, when the relay writes to it
        if (winsize size{}; ::tcsetattr(ends[1], TCSANOW, &modes) == 0) {
            ::ioctl(original, TIOCGWINSZ, &size);
            ::ioctl(ends[1], TIOCSWINSZ, &size);
            return true;
        }
        ::close(ends[0]); // the node is out of terminals
        ::close(ends[1]);
    }
    return ::pipe2(ends.data(), O_CLOEXEC) == 0;
}

void labelOutput(const std::array<int, 2>& out, const std::array<int, 2>& err) {
    ::dup2(out[1], STDOUT_FILENO);
    ::dup2(err[1], STDERR_FILENO);
    // For a pipe the C library would keep the output until its buffer is full.
    (void)std::fflush(stdout);
    (void)std::setvbuf(stdout, nullptr, _IOLBF, 0);
}

} // namespace

bool underDebugger() {
    std::array<char, 4096> sign{};
    (void)std::snprintf(sign.data(), sign.size(), "%s%s", variable(handshake::contactVariable),
                        handshake::detachedSuffix);
    return std::getenv(handshake::socketVariable) != nullptr && ::access(sign.data(), F_OK) != 0;
}

// The one process that manages to bind the socket's name starts the agent.
bool startAgentIfNone() {
    const Address address;
    const int socket = ::socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
    const bool first = ::bind(socket, address.get(), address.length) == 0 && ::listen(socket, SOMAXCONN) == 0;
    if (first) {
        startAgent(socket);
    }
    ::close(socket);
    return first;
}

int reachAgent() {
    const Address address;
    // Connections are refused only between another process's bind and its listen.
    constexpr int mostRounds = 10000;
    for (int round = 0; round < mostRounds; ++round) {
        const int socket = ::socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
        if (::connect(socket, address.get(), address.length) == 0) {
            if (!handshake::peerOf(socket).ours) {
                die("another user holds the agent's socket on this node. Start the session again. ",
                    "In a user namespace, first map your user id, as `unshare --map-current-user` does.");
            }
            return socket;
        }
        ::close(socket);
        if (!startAgentIfNone()) {
            ::usleep(1000);
        }
    }
    die("cannot reach this node's agent: ", std::strerror(errno));
}

void hold(int socket, handshake::Introduction& introduction) {
    constexpr const char* agentGone = "this node's agent ended before it had attached.";
    handshake::Welcome welcome;
    if (!handshake::receive(socket, welcome)) {
        die(agentGone);
    }
    if (!welcome.visible) {
        die("this node's agent runs in another rank's container, and cannot see this rank. Put "
            "`rankdbg-rank --outside` before the command that starts the container.");
    }
    // Under Yama only a named process and its children may attach. "Any" still means only the user's own.
    ::prctl(PR_SET_PTRACER,
            welcome.agentPid != 0 ? static_cast<unsigned long>(welcome.agentPid) : PR_SET_PTRACER_ANY, 0, 0,
            0);

    introduction.thread = static_cast<int>(::syscall(SYS_gettid));
    std::strncpy(introduction.world.data(), variable(handshake::worldVariable),
                 introduction.world.size() - 1);
    std::array<int, 2> out{-1, -1};
    std::array<int, 2> err{-1, -1};
    const bool canLabel = ::fcntl(STDOUT_FILENO, F_GETFD) >= 0 && ::fcntl(STDERR_FILENO, F_GETFD) >= 0 &&
                          openStandIn(STDOUT_FILENO, out) && openStandIn(STDERR_FILENO, err);
    const handshake::Descriptors descriptors = {out[0], err[0], STDOUT_FILENO, STDERR_FILENO};
    handshake::Decision decision;
    if (!handshake::send(socket, introduction, canLabel ? &descriptors : nullptr) ||
        !handshake::receive(socket, decision)) {
        die(agentGone);
    }
    if (decision.kind == handshake::Decision::Kind::Fail) {
        die(decision.message.data());
    }
    if (decision.kind == handshake::Decision::Kind::Label) {
        labelOutput(out, err);
    }
    for (const int fd : {out[0], out[1], err[0], err[1], socket}) {
        ::close(fd);
    }
}

} // namespace rankdbg::preload
