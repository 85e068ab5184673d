#include "preload/wrapper_watch.hpp"

#include "preload/job_variables.hpp"
#include "preload/rank_environment.hpp"
#include "preload/rendezvous.hpp"
#include "preload/untraced_spawn.hpp"

#include <algorithm>
#include <cstdio>
#include <dlfcn.h>
#include <sys/syscall.h>

namespace rankdbg::preload {
namespace {

// These can give each rank a user or PID namespace of its own.
constexpr std::array containerStarters = {"apptainer", "bwrap",      "ch-run",      "enroot",
                                          "podman",    "podman-hpc", "singularity", "unshare"};

// A copy from the start of the process, each entry ended by a null. It is empty outside a job of ours.
std::array<char, 32768> variables;
std::size_t variablesSize = 0;
const char* contactFile = nullptr;
const char* agentFile = "";
const char* libraryFile = "";

// Found at the start, since an exec may follow a fork, after which dlsym is unsafe.
decltype(&::execve) realExecve = nullptr;
decltype(&::execvpe) realExecvpe = nullptr;

const char* valueIn(const char* entry, const char* name) {
    const auto length = std::strlen(name);
    return std::strncmp(entry, name, length) == 0 && entry[length] == '=' ? entry + length + 1 : nullptr;
}

const char* valueIn(char* const* environment, const char* name) {
    for (; environment != nullptr && *environment != nullptr; ++environment) {
        if (const char* value = valueIn(*environment, name)) {
            return value;
        }
    }
    return nullptr;
}

void copyVariables() {
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const auto size = std::strlen(*entry) + 1;
        const bool ours = std::strncmp(*entry, "RANKDBG_", std::strlen("RANKDBG_")) == 0;
        if ((ours || valueIn(*entry, "LD_PRELOAD") != nullptr) && size <= variables.size() - variablesSize) {
            const char* copy = static_cast<char*>(std::memcpy(&variables[variablesSize], *entry, size));
            variablesSize += size;
            if (const char* value = valueIn(copy, handshake::contactVariable)) {
                contactFile = value;
            } else if (const char* agent = valueIn(copy, handshake::agentVariable)) {
                agentFile = agent;
            }
        }
    }
}

void writeNote(const char* suffix, const char* text) {
    std::array<char, 4096> path{};
    (void)std::snprintf(path.data(), path.size(), "%s%s", contactFile, suffix);
    const int file = ::open(path.data(), O_WRONLY | O_TRUNC | O_CLOEXEC);
    [[maybe_unused]] const auto written = ::write(file, text, std::strlen(text));
    ::close(file);
}

const char* howLibraryIsLost(char* const* environment) {
    const char* preload = valueIn(environment, "LD_PRELOAD");
    if (valueIn(environment, handshake::socketVariable) == nullptr) {
        return "removed rankdbg's variables from the environment";
    }
    if (preload == nullptr || std::strstr(preload, "librankdbg-preload.") == nullptr) {
        return "removed rankdbg's library from LD_PRELOAD";
    }
    return ::access(libraryFile, R_OK) != 0 ? "entered a container that lacks rankdbg's folder" : nullptr;
}

void findRealCalls() {
    realExecve = reinterpret_cast<decltype(realExecve)>(::dlsym(RTLD_NEXT, "execve"));
    realExecvpe = reinterpret_cast<decltype(realExecvpe)>(::dlsym(RTLD_NEXT, "execvpe"));
}

int execute(bool search, const char* program, char* const* arguments, char* const* environment) {
    if (realExecve == nullptr) { // another library's constructor has come before ours
        findRealCalls();
    }
    int file = -1;
    if (noteIfLibraryIsLost(program, environment)) {
        file = static_cast<int>(::syscall(SYS_memfd_create, variablesFileName, 0));
        [[maybe_unused]] const auto written = ::write(file, variables.data(), variablesSize);
    }
    (search ? realExecvpe : realExecve)(program, arguments, environment);
    const int error = errno;
    ::close(file);
    errno = error;
    return -1;
}

[[gnu::constructor]] void watchThisProcess() {
    const int before = errno;
    findRealCalls();
    const auto isOurName = [](const char* name) {
        return std::strcmp(name, program_invocation_short_name) == 0;
    };
    // rankdbg-rank removes a variable on purpose.
    if (valueIn(environ, handshake::socketVariable) != nullptr && !isOurName("rankdbg-rank")) {
        copyVariables();
    }
    if (Dl_info library{}; contactFile != nullptr && ::dladdr(&variablesSize, &library) != 0) {
        libraryFile = library.dli_fname;
        if (handshake::Introduction who; readRankFromEnvironment(who) && who.rank == 0) {
            writeNote(handshake::reachedSuffix, program_invocation_short_name);
        }
        if (std::ranges::any_of(containerStarters, isOurName) && underDebugger()) {
            startAgentIfNone();
        }
    }
    errno = before;
}

} // namespace

bool noteIfLibraryIsLost(const char* program, char* const* environment) {
    const bool onTheWay = contactFile != nullptr && !traced && std::strcmp(program, agentFile) != 0;
    const char* how = onTheWay ? howLibraryIsLost(environment) : nullptr;
    if (how == nullptr) {
        return false;
    }
    std::array<char, 256> host{};
    std::array<char, 1024> note{};
    ::gethostname(host.data(), host.size() - 1);
    (void)std::snprintf(note.data(), note.size(), "On %s, %s %s before it started %s.", host.data(),
                        program_invocation_short_name, how, program);
    writeNote(handshake::lostSuffix, note.data());
    return true;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved.
extern "C" {

[[gnu::visibility("default")]] int execve(const char* path, char* const* arguments,
                                          char* const* environment) noexcept {
    return execute(false, path, arguments, environment);
}

[[gnu::visibility("default")]] int execv(const char* path, char* const* arguments) noexcept {
    return execute(false, path, arguments, environ);
}

[[gnu::visibility("default")]] int execvpe(const char* file, char* const* arguments,
                                           char* const* environment) noexcept {
    return execute(true, file, arguments, environment);
}

[[gnu::visibility("default")]] int execvp(const char* file, char* const* arguments) noexcept {
    return execute(true, file, arguments, environ);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

} // namespace rankdbg::preload
