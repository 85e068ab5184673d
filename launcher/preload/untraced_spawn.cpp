// Until its exec the child shares the rank's memory, with GDB's breakpoints in it, and a breakpoint would
// kill it. So the child runs only this file's code and `syscall`.

#include "preload/untraced_spawn.hpp"

#include <array>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdlib>
#include <fcntl.h>
#include <sched.h>
#include <span>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

namespace rankdbg::preload {
namespace {

// One entry of glibc's list of file actions, which has no function that reads it.
struct FileAction {
    enum class Kind : int { Close, Duplicate, Open, Enter, EnterDescriptor, CloseFrom, TakeTerminal };
    struct Opening {
        int fd;
        const char* path;
        int flags;
        mode_t mode;
    };
    Kind kind;
    union {
        std::array<int, 2> fds;
        const char* folder;
        Opening open;
    };
};

constexpr int setSession = 0x80; // POSIX_SPAWN_SETSID, which older headers lack
constexpr int knownFlags = 0xFF;
constexpr std::size_t maskSize = (NSIG - 1) / 8; // the kernel's sigset_t
// The kernel's struct sigaction begins with the handler, and zeros mean the default.
using KernelAction = std::array<unsigned long, 8>;

struct Child {
    const Spawn& spawn;
    posix_spawnattr_t attributes; // zeros if there are none
    const char* path;             // the folders to search, or null
    sigset_t mask;
    long mostFiles;
    int error = 0;
};

std::span<const FileAction> actionsOf(const Spawn& spawn) {
    if (spawn.actions == nullptr) {
        return {};
    }
    return {reinterpret_cast<const FileAction*>(spawn.actions->__actions),
            static_cast<std::size_t>(spawn.actions->__used)};
}

bool isIn(const sigset_t& set, int signal) {
    constexpr int bits = 8 * sizeof(unsigned long);
    return ((set.__val[(signal - 1) / bits] >> ((signal - 1) % bits)) & 1U) != 0;
}

// The rank's handlers must not run in the child.
void resetSignals(const posix_spawnattr_t& attributes) {
    for (int signal = 1; signal < NSIG; ++signal) {
        KernelAction action{};
        const bool asked = (attributes.__flags & POSIX_SPAWN_SETSIGDEF) != 0 && isIn(attributes.__sd, signal);
        if (::syscall(SYS_rt_sigaction, signal, nullptr, &action, maskSize) == 0 &&
            (asked || action[0] != reinterpret_cast<unsigned long>(SIG_IGN))) {
            action = {};
            ::syscall(SYS_rt_sigaction, signal, &action, nullptr, maskSize);
        }
    }
}

bool applyAttributes(const posix_spawnattr_t& attributes) {
    const auto has = [&](int flag) { return (attributes.__flags & flag) != 0; };
    if (has(POSIX_SPAWN_SETSCHEDULER)
            ? ::syscall(SYS_sched_setscheduler, 0, attributes.__policy, &attributes.__sp) < 0
            : has(POSIX_SPAWN_SETSCHEDPARAM) && ::syscall(SYS_sched_setparam, 0, &attributes.__sp) < 0) {
        return false;
    }
    return (!has(setSession) || ::syscall(SYS_setsid) >= 0) &&
           (!has(POSIX_SPAWN_SETPGROUP) || ::syscall(SYS_setpgid, 0, attributes.__pgrp) == 0) &&
           (!has(POSIX_SPAWN_RESETIDS) || (::syscall(SYS_setresuid, -1, ::syscall(SYS_getuid), -1) == 0 &&
                                           ::syscall(SYS_setresgid, -1, ::syscall(SYS_getgid), -1) == 0));
}

bool duplicateTo(long from, int to) {
    return from == to ? ::syscall(SYS_fcntl, to, F_SETFD, 0) == 0 : ::syscall(SYS_dup3, from, to, 0) == to;
}

void closeFrom(int first, long mostFiles) {
    constexpr long closeRange = 436; // SYS_close_range, since Linux 5.9
    if (::syscall(closeRange, first, ~0U, 0) != 0) {
        for (long fd = first; fd < mostFiles; ++fd) {
            ::syscall(SYS_close, fd);
        }
    }
}

bool apply(const FileAction& action, long mostFiles) {
    using enum FileAction::Kind;
    switch (action.kind) {
    case Close:
        ::syscall(SYS_close, action.fds[0]);
        return true;
    case Duplicate:
        return duplicateTo(action.fds[0], action.fds[1]);
    case Open: {
        ::syscall(SYS_close, action.open.fd);
        const long fd =
            ::syscall(SYS_openat, AT_FDCWD, action.open.path, action.open.flags, action.open.mode);
        return fd == action.open.fd ||
               (fd >= 0 && duplicateTo(fd, action.open.fd) && ::syscall(SYS_close, fd) == 0);
    }
    case Enter:
        return ::syscall(SYS_chdir, action.folder) == 0;
    case EnterDescriptor:
        return ::syscall(SYS_fchdir, action.fds[0]) == 0;
    case CloseFrom:
        closeFrom(action.fds[0], mostFiles);
        return true;
    case TakeTerminal:
        const auto group = static_cast<pid_t>(::syscall(SYS_getpgid, 0));
        return ::syscall(SYS_ioctl, action.fds[0], TIOCSPGRP, &group) == 0;
    }
    return false;
}

// Returns only on failure, with errno set.
void execute(const Child& child) {
    const Spawn& spawn = child.spawn;
    if (child.path == nullptr) {
        ::syscall(SYS_execve, spawn.file, spawn.arguments, spawn.environment);
        return;
    }
    bool denied = false;
    std::array<volatile char, PATH_MAX> name; // volatile, or the loops would become calls of the C library
    for (const char* folder = child.path;; ++folder) {
        std::size_t length = 0;
        const auto add = [&](char letter) { name[length < name.size() ? length++ : length - 1] = letter; };
        for (; *folder != ':' && *folder != '\0'; ++folder) {
            add(*folder);
        }
        if (length > 0) { // an empty entry means the working folder
            add('/');
        }
        for (const char* letter = spawn.file; *letter != '\0'; ++letter) {
            add(*letter);
        }
        add('\0');
        ::syscall(SYS_execve, name.data(), spawn.arguments, spawn.environment);
        denied = denied || errno == EACCES;
        const bool elsewhere = errno == EACCES || errno == ENOENT || errno == ENOTDIR || errno == ESTALE ||
                               errno == ENODEV || errno == ETIMEDOUT;
        if (!elsewhere || *folder == '\0') {
            errno = elsewhere && denied ? EACCES : errno;
            return;
        }
    }
}

int runChild(void* data) {
    auto& child = *static_cast<Child*>(data);
    resetSignals(child.attributes);
    bool ready = applyAttributes(child.attributes);
    for (const FileAction& action : actionsOf(child.spawn)) {
        ready = ready && apply(action, child.mostFiles);
    }
    if (ready) {
        const bool own = (child.attributes.__flags & POSIX_SPAWN_SETSIGMASK) != 0;
        ::syscall(SYS_rt_sigprocmask, SIG_SETMASK, own ? &child.attributes.__ss : &child.mask, nullptr,
                  maskSize);
        execute(child);
    }
    child.error = errno;
    return 127;
}

const char* foldersToSearch(const Spawn& spawn) {
    if (!spawn.searchPath || *spawn.file == '\0' || __builtin_strchr(spawn.file, '/') != nullptr) {
        return nullptr;
    }
    const char* path = std::getenv("PATH");
    return path != nullptr ? path : "/bin:/usr/bin";
}

} // namespace

bool canSpawnUntraced(const Spawn& spawn) {
    for (const FileAction& action : actionsOf(spawn)) {
        if (action.kind > FileAction::Kind::TakeTerminal) {
            return false;
        }
    }
    return spawn.attributes == nullptr || (spawn.attributes->__flags & ~knownFlags) == 0;
}

int spawnUntraced(pid_t& child, const Spawn& spawn) {
    constexpr std::size_t stackSize = 65536;
    const int before = errno;
    void* stack =
        ::mmap(nullptr, stackSize, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (stack == MAP_FAILED) {
        return errno;
    }
    Child shared{.spawn = spawn,
                 .attributes = spawn.attributes != nullptr ? *spawn.attributes : posix_spawnattr_t{},
                 .path = foldersToSearch(spawn),
                 .mostFiles = ::sysconf(_SC_OPEN_MAX)};
    sigset_t all;
    ::sigfillset(&all);
    ::syscall(SYS_rt_sigprocmask, SIG_BLOCK, &all, &shared.mask, maskSize);
    const pid_t pid = ::clone(runChild, static_cast<char*>(stack) + stackSize,
                              CLONE_VM | CLONE_VFORK | CLONE_UNTRACED | SIGCHLD, &shared);
    const int error = pid < 0 ? errno : shared.error;
    if (pid > 0 && error != 0) {
        ::syscall(SYS_wait4, pid, nullptr, 0, nullptr);
    } else if (pid > 0) {
        child = pid;
    }
    ::syscall(SYS_rt_sigprocmask, SIG_SETMASK, &shared.mask, nullptr, maskSize);
    ::munmap(stack, stackSize);
    errno = error != 0 ? error : before;
    return error;
}

} // namespace rankdbg::preload
