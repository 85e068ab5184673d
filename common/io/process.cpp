#include "io/process.hpp"

#include "base/signal_names.hpp"
#include "base/text.hpp"
#include "io/files.hpp"
#include "io/streams.hpp"

// Boost.Process 1.81 uses these two without including them when it is given std::filesystem.
#include <boost/io/quoted.hpp>
#include <boost/optional.hpp>
#define BOOST_PROCESS_USE_STD_FS

#include <algorithm>
#include <array>
#include <boost/asio/io_context.hpp>
#include <boost/process/v2/posix/vfork_launcher.hpp>
#include <boost/process/v2/process.hpp>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <fmt/core.h>
#include <poll.h>
#include <sys/wait.h>

namespace rankdbg::io {
namespace {

// Asio's sockets lack close-on-exec, and a child that holds the guard's pipe keeps the guard from firing.
// Boost.Process 1.81 closes only what lies above the highest descriptor that it keeps, and nothing before
// Linux 5.9.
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

std::vector<const char*> pointersTo(const std::vector<std::string>& strings) {
    std::vector<const char*> pointers;
    pointers.reserve(strings.size() + 1);
    for (const auto& text : strings) {
        pointers.push_back(text.c_str());
    }
    pointers.push_back(nullptr);
    return pointers;
}

std::error_code lastError() {
    return {errno, std::system_category()};
}

// Searches PATH as execvp does: a file that may not be run is passed over, and is the error if no other is
// found.
tl::expected<std::string, std::error_code> executableFor(const std::string& name) {
    if (name.find('/') != std::string::npos) {
        return name;
    }
    if (auto found = findProgram(name)) {
        return std::move(*found);
    }
    const auto path = environmentVariable("PATH").value_or("");
    const bool forbidden = !name.empty() && std::ranges::any_of(split(path, ':'), [&](auto folder) {
        return ::access((std::filesystem::path(folder) / name).c_str(), F_OK) == 0;
    });
    return tl::unexpected(std::error_code(forbidden ? EACCES : ENOENT, std::system_category()));
}

// For each descriptor of the child, a copy of ours. The copies lie above every target, so that one dup2 never
// overwrites the source of the next.
tl::expected<std::map<int, Fd>, std::error_code> descriptorsFor(const Launch& launch) {
    auto wanted = launch.descriptors;
    std::erase_if(wanted, [](const auto& entry) { return ::fcntl(entry.second, F_GETFD) < 0; });
    const Fd null(::open("/dev/null", O_RDWR | O_CLOEXEC));
    if (!null) {
        return tl::unexpected(lastError());
    }
    for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        wanted.try_emplace(standard, null.get());
    }
    std::map<int, Fd> copies;
    for (const auto& [theirs, ours] : wanted) {
        Fd copy(::fcntl(ours, F_DUPFD_CLOEXEC, wanted.rbegin()->first + 1));
        if (!copy) {
            return tl::unexpected(lastError());
        }
        copies.emplace(theirs, std::move(copy));
    }
    return copies;
}

// A Boost.Process initializer. The child runs it in our memory, between vfork and exec, so it must not
// allocate.
struct ChildSetup {
    const std::map<int, Fd>& descriptors;
    bool ownSession;

    template <class... Unused>
    boost::system::error_code on_exec_setup(Unused&&...) const { // NOLINT(readability-identifier-naming)
        for (const auto& [theirs, ours] : descriptors) {
            if (::dup2(ours.get(), theirs) < 0) {
                return {errno, boost::system::system_category()};
            }
        }
        if (ownSession && ::setsid() < 0) {
            return {errno, boost::system::system_category()};
        }
        for (int number = 1; number < NSIG; ++number) {
            (void)std::signal(number, SIG_DFL);
        }
        sigset_t none{};
        ::sigemptyset(&none);
        ::sigprocmask(SIG_SETMASK, &none, nullptr);
        return {};
    }

    // Boost.Process would call exit(), which runs our destructors and flushes our streams.
    template <class... Unused>
    void on_exec_error(Unused&&...) const { // NOLINT(readability-identifier-naming)
        ::_exit(EXIT_FAILURE);
    }
};

// Keeps our signal handlers from running in a child that still shares our memory.
class BlockedSignals {
public:
    BlockedSignals() {
        sigset_t all{};
        ::sigfillset(&all);
        ::pthread_sigmask(SIG_SETMASK, &all, &former_);
    }
    ~BlockedSignals() { ::pthread_sigmask(SIG_SETMASK, &former_, nullptr); }
    BlockedSignals(const BlockedSignals&) = delete;
    BlockedSignals& operator=(const BlockedSignals&) = delete;

private:
    sigset_t former_{};
};

tl::expected<int, std::error_code> startChild(const Launch& launch) {
    const auto executable = executableFor(launch.argv.at(0));
    if (!executable) {
        return tl::unexpected(executable.error());
    }
    closeAllOnExec();
    const auto descriptors = descriptorsFor(launch);
    if (!descriptors) {
        return tl::unexpected(descriptors.error());
    }
    const auto environment = environmentFor(launch);
    const auto variables = pointersTo(environment);
    auto arguments = pointersTo(launch.argv);

    // Unlike the default launcher it copies no page tables, and has no pipe for errors that a dup2 could
    // replace.
    boost::process::v2::posix::vfork_launcher launcher;
    launcher.env = variables.data();
    launcher.fd_whitelist.clear();
    for (const auto& [theirs, ours] : *descriptors) {
        launcher.fd_whitelist.push_back(theirs);
    }
    // Not the loop's context: the child tells its context of the fork, which would replace our epoll set.
    boost::asio::io_context context;
    boost::system::error_code error;
    try {
        const BlockedSignals blocked;
        // The caller waits by pid. Boost's own wait gives 9 both for SIGKILL and for exit(9).
        launcher(context.get_executor(), error, *executable, arguments.data(),
                 ChildSetup{*descriptors, launch.ownSession})
            .detach();
    } catch (const boost::system::system_error& failure) {
        // A child is there even if its handle is not, which needs free descriptors and Linux 5.3.
        if (launcher.pid <= 0 && !error) {
            error = failure.code();
        }
    }
    if (!error) {
        return launcher.pid;
    }
    while (launcher.pid > 0 && ::waitpid(launcher.pid, nullptr, 0) < 0 && errno == EINTR) {
    }
    return tl::unexpected(std::error_code(error.value(), std::system_category()));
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
    const auto pid = startChild(launch);
    if (!pid) {
        return fail(fmt::format("Cannot run {}: {}.", launch.argv.front(), pid.error().message()));
    }
    return *pid;
}

Exit exitOf(int waitStatus) {
    if (WIFEXITED(waitStatus)) {
        return {.code = WEXITSTATUS(waitStatus)};
    }
    return {.signal = signalName(WTERMSIG(waitStatus))};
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
