#include "io/process.hpp"

#include "base/text.hpp"
#include "io/streams.hpp"

#include <array>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>

namespace rankdbg::io {
namespace {

// Asio's sockets lack close-on-exec, and a child that holds the guard's pipe keeps the guard from firing.
void closeAllOnExec() {
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", ignored)) {
        if (const auto fd = parseInt(entry.path().filename().string()); fd && *fd > STDERR_FILENO) {
            ::fcntl(*fd, F_SETFD, FD_CLOEXEC);
        }
    }
}

std::vector<std::string> environmentFor(const Launch& launch) {
    std::vector<std::string> entries;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        if (!launch.environment.contains(std::string(*entry, std::strcspn(*entry, "=")))) {
            entries.emplace_back(*entry);
        }
    }
    for (const auto& [name, value] : launch.environment) {
        if (value) {
            entries.push_back(name + '=' + *value);
        }
    }
    return entries;
}

std::vector<char*> pointersTo(std::vector<std::string>& strings) {
    std::vector<char*> pointers;
    pointers.reserve(strings.size() + 1);
    for (auto& text : strings) {
        pointers.push_back(text.data());
    }
    pointers.push_back(nullptr);
    return pointers;
}

using Clock = std::chrono::steady_clock;

// Reads both pipes to their ends. False if the deadline came first.
bool collect(std::array<pollfd, 2> pipes, std::array<std::string*, 2> texts, Clock::time_point deadline) {
    while (pipes[0].fd >= 0 || pipes[1].fd >= 0) {
        const auto left = std::chrono::duration_cast<Duration>(deadline - Clock::now());
        if (left.count() <= 0) {
            return false;
        }
        if (::poll(pipes.data(), pipes.size(), static_cast<int>(left.count())) <= 0) {
            continue;
        }
        for (std::size_t i = 0; i < pipes.size(); ++i) {
            if (pipes[i].revents == 0) {
                continue;
            }
            std::array<char, 4096> buffer{};
            if (const auto count = ::read(pipes[i].fd, buffer.data(), buffer.size()); count > 0) {
                texts[i]->append(buffer.data(), static_cast<std::size_t>(count));
            } else {
                pipes[i].fd = -1;
            }
        }
    }
    return true;
}

// A command may close its output and live on. False if the deadline came first.
bool reap(int pid, int& status, Clock::time_point deadline) {
    while (::waitpid(pid, &status, WNOHANG) == 0) {
        if (Clock::now() >= deadline) {
            return false;
        }
        ::poll(nullptr, 0, 1);
    }
    return true;
}

} // namespace

Result<int> spawn(const Launch& launch) {
    closeAllOnExec();
    posix_spawn_file_actions_t actions{};
    ::posix_spawn_file_actions_init(&actions);
    // Copies above every target, so that one dup2 never overwrites the source of the next.
    const int above =
        std::max(STDERR_FILENO, launch.descriptors.empty() ? 0 : launch.descriptors.rbegin()->first) + 1;
    std::vector<Fd> copies;
    for (const auto& [theirs, ours] : launch.descriptors) {
        copies.emplace_back(::fcntl(ours, F_DUPFD_CLOEXEC, above));
        ::posix_spawn_file_actions_adddup2(&actions, copies.back().get(), theirs);
    }
    for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (!launch.descriptors.contains(standard)) {
            ::posix_spawn_file_actions_addopen(&actions, standard, "/dev/null", O_RDWR, 0);
        }
    }

    posix_spawnattr_t attributes{};
    ::posix_spawnattr_init(&attributes);
    sigset_t signals{};
    ::sigemptyset(&signals);
    ::posix_spawnattr_setsigmask(&attributes, &signals);
    ::sigfillset(&signals);
    ::posix_spawnattr_setsigdefault(&attributes, &signals);
    const int flags =
        POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | (launch.ownSession ? POSIX_SPAWN_SETSID : 0);
    ::posix_spawnattr_setflags(&attributes, static_cast<short>(flags));

    auto arguments = launch.argv;
    auto environment = environmentFor(launch);
    pid_t pid = 0;
    const int error = ::posix_spawnp(&pid, arguments.at(0).c_str(), &actions, &attributes,
                                     pointersTo(arguments).data(), pointersTo(environment).data());
    ::posix_spawnattr_destroy(&attributes);
    ::posix_spawn_file_actions_destroy(&actions);
    if (error != 0) {
        return fail(fmt::format("Cannot run {}: {}.", launch.argv.front(), std::strerror(error)));
    }
    return pid;
}

Exit exitOf(int waitStatus) {
    if (WIFEXITED(waitStatus)) {
        return {.code = WEXITSTATUS(waitStatus)};
    }
    const char* name = ::sigabbrev_np(WTERMSIG(waitStatus));
    return {.signal = "SIG" + (name != nullptr ? std::string(name) : std::to_string(WTERMSIG(waitStatus)))};
}

std::string describe(const Exit& exit) {
    return exit.code ? fmt::format("exit code {}", *exit.code) : "signal " + exit.signal.value_or("unknown");
}

Result<Captured> capture(Launch launch, Duration limit) {
    auto out = makePipe();
    auto err = makePipe();
    launch.descriptors[STDOUT_FILENO] = out.write.get();
    launch.descriptors[STDERR_FILENO] = err.write.get();
    const auto pid = spawn(launch);
    if (!pid) {
        return fail(pid.error());
    }
    out.write.reset();
    err.write.reset();
    Captured captured;
    const auto deadline = Clock::now() + limit;
    int status = 0;
    if (!collect({pollfd{out.read.get(), POLLIN, 0}, pollfd{err.read.get(), POLLIN, 0}},
                 {&captured.out, &captured.err}, deadline) ||
        !reap(*pid, status, deadline)) {
        ::kill(launch.ownSession ? -*pid : *pid, SIGKILL);
        while (::waitpid(*pid, nullptr, 0) < 0 && errno == EINTR) {
        }
        return fail(fmt::format("{} gave no answer within {:g} s.", launch.argv.front(),
                                std::chrono::duration<double>(limit).count()));
    }
    captured.exit = exitOf(status);
    return captured;
}

} // namespace rankdbg::io
