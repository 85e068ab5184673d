// The C library's ways to start a program. Each uses vfork inside the library, where nothing can replace it,
// so each is written anew on spawnUntraced.

#include "preload/mpi_library.hpp"
#include "preload/untraced_spawn.hpp"
#include "preload/wrapper_watch.hpp"

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fcntl.h>
#include <pthread.h>
#include <sys/wait.h>

namespace rankdbg::preload {
namespace {

template <class Function>
Function* inLibc(Function* /*ours*/, const char* name) {
    return reinterpret_cast<Function*>(nextDefinition(name));
}

class Locked {
public:
    Locked() { ::pthread_mutex_lock(&mutex); }
    ~Locked() { ::pthread_mutex_unlock(&mutex); }
    Locked(const Locked&) = delete;
    Locked& operator=(const Locked&) = delete;

private:
    static inline pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
};

int spawnProgram(pid_t* pid, const Spawn& spawn) {
    if (pid_t child = 0; traced && canSpawnUntraced(spawn)) {
        return spawnUntraced(pid != nullptr ? *pid : child, spawn);
    }
    noteIfLibraryIsLost(spawn.file, spawn.environment);
    return inLibc(::posix_spawn, spawn.searchPath ? "posix_spawnp" : "posix_spawn")(
        pid, spawn.file, spawn.actions, spawn.attributes, spawn.arguments, spawn.environment);
}

int spawnShell(pid_t& child, const char* command, const posix_spawn_file_actions_t* actions,
               const posix_spawnattr_t* attributes) {
    const std::array<const char*, 4> arguments = {"sh", "-c", command, nullptr};
    return spawnUntraced(
        child, {"/bin/sh", false, actions, attributes, const_cast<char* const*>(arguments.data()), environ});
}

int statusOf(pid_t child) {
    int status = 0;
    return TEMP_FAILURE_RETRY(::waitpid(child, &status, 0)) == child ? status : -1;
}

// While any thread is in `system`, the process ignores these.
constexpr std::array keyboardSignals = {SIGINT, SIGQUIT};
std::array<struct sigaction, keyboardSignals.size()> keyboardActions;
int threadsInSystem = 0;

// Gives the signals that the child must not inherit as ignored.
sigset_t ignoreKeyboard() {
    const Locked locked;
    struct sigaction ignore {};
    ignore.sa_handler = SIG_IGN;
    sigset_t toReset;
    ::sigemptyset(&toReset);
    for (std::size_t i = 0; i < keyboardSignals.size(); ++i) {
        if (threadsInSystem == 0) {
            ::sigaction(keyboardSignals[i], &ignore, &keyboardActions[i]);
        }
        if (keyboardActions[i].sa_handler != SIG_IGN) {
            ::sigaddset(&toReset, keyboardSignals[i]);
        }
    }
    ++threadsInSystem;
    return toReset;
}

void heedKeyboard() {
    const Locked locked;
    --threadsInSystem;
    for (std::size_t i = 0; threadsInSystem == 0 && i < keyboardSignals.size(); ++i) {
        ::sigaction(keyboardSignals[i], &keyboardActions[i], nullptr);
    }
}

int runShell(const char* command) {
    const sigset_t toReset = ignoreKeyboard();
    sigset_t children;
    sigset_t mask;
    ::sigemptyset(&children);
    ::sigaddset(&children, SIGCHLD);
    ::sigprocmask(SIG_BLOCK, &children, &mask); // this thread's alone, and needs no libpthread
    posix_spawnattr_t attributes;
    ::posix_spawnattr_init(&attributes);
    ::posix_spawnattr_setsigmask(&attributes, &mask);
    ::posix_spawnattr_setsigdefault(&attributes, &toReset);
    ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
    pid_t child = 0;
    const int status = spawnShell(child, command, nullptr, &attributes) == 0 ? statusOf(child) : 127 << 8;
    heedKeyboard();
    ::sigprocmask(SIG_SETMASK, &mask, nullptr);
    return status;
}

struct Piped {
    FILE* stream;
    int fd;
    pid_t child;
    Piped* next;
};
Piped* openPipes = nullptr;

// The caller holds the lock, so that no other child inherits the stream.
int spawnPiped(Piped& piped, const char* command, int theirEnd, int theirNumber) {
    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    int error = ::posix_spawn_file_actions_adddup2(&actions, theirEnd, theirNumber);
    for (const Piped* other = openPipes; other != nullptr && error == 0; other = other->next) {
        error = other->fd != theirNumber ? ::posix_spawn_file_actions_addclose(&actions, other->fd) : 0;
    }
    error = error != 0 ? error : spawnShell(piped.child, command, &actions, nullptr);
    ::posix_spawn_file_actions_destroy(&actions);
    return error;
}

FILE* openPipe(const char* command, const char* mode) {
    const bool reads = std::strchr(mode, 'r') != nullptr;
    if (reads == (std::strchr(mode, 'w') != nullptr) || mode[std::strspn(mode, "rwe")] != '\0') {
        errno = EINVAL;
        return nullptr;
    }
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) {
        return nullptr;
    }
    const int ours = ends[reads ? 0 : 1];
    const int theirs = ends[reads ? 1 : 0];
    auto* piped = static_cast<Piped*>(std::malloc(sizeof(Piped)));
    FILE* stream = piped != nullptr ? ::fdopen(ours, reads ? "r" : "w") : nullptr;
    int error = ENOMEM;
    if (stream != nullptr) {
        const Locked locked;
        *piped = {stream, ours, 0, openPipes};
        error = spawnPiped(*piped, command, theirs, reads ? STDOUT_FILENO : STDIN_FILENO);
        openPipes = error == 0 ? piped : openPipes;
        ::fcntl(ours, F_SETFD, std::strchr(mode, 'e') != nullptr ? FD_CLOEXEC : 0);
    }
    ::close(theirs);
    if (error == 0) {
        return stream;
    }
    (void)(stream != nullptr ? std::fclose(stream) : ::close(ours));
    std::free(piped);
    errno = error;
    return nullptr;
}

// The child of a stream that openPipe gave, which is then forgotten. Otherwise 0.
pid_t takePiped(const FILE* stream) {
    if (__atomic_load_n(&openPipes, __ATOMIC_RELAXED) == nullptr) {
        return 0;
    }
    const Locked locked;
    for (Piped** link = &openPipes; *link != nullptr; link = &(*link)->next) {
        if (Piped* piped = *link; piped->stream == stream) {
            const pid_t child = piped->child;
            *link = piped->next;
            std::free(piped);
            return child;
        }
    }
    return 0;
}

// In glibc `fclose` and `pclose` do the same to a pipe, and programs mix them up.
int closeStream(FILE* stream, int (*close)(FILE*)) {
    const pid_t child = takePiped(stream);
    const int closed = close(stream);
    const int status = child != 0 ? statusOf(child) : 0;
    return status != 0 ? status : closed;
}

} // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved.
extern "C" {

[[gnu::visibility("default")]] int posix_spawn(pid_t* pid, const char* path,
                                               const posix_spawn_file_actions_t* actions,
                                               const posix_spawnattr_t* attributes, char* const* arguments,
                                               char* const* environment) {
    return spawnProgram(pid, {path, false, actions, attributes, arguments, environment});
}

[[gnu::visibility("default")]] int posix_spawnp(pid_t* pid, const char* file,
                                                const posix_spawn_file_actions_t* actions,
                                                const posix_spawnattr_t* attributes, char* const* arguments,
                                                char* const* environment) {
    return spawnProgram(pid, {file, true, actions, attributes, arguments, environment});
}

[[gnu::visibility("default")]] int system(const char* command) {
    if (!traced) {
        return inLibc(::system, "system")(command);
    }
    return command != nullptr ? runShell(command) : static_cast<int>(runShell("exit 0") == 0);
}

[[gnu::visibility("default")]] FILE* popen(const char* command, const char* mode) {
    return traced ? openPipe(command, mode) : inLibc(::popen, "popen")(command, mode);
}

[[gnu::visibility("default")]] int pclose(FILE* stream) {
    return closeStream(stream, inLibc(::pclose, "pclose"));
}

[[gnu::visibility("default")]] int fclose(FILE* stream) {
    static int (*next)(FILE*) = nullptr;
    if (__atomic_load_n(&next, __ATOMIC_RELAXED) == nullptr) {
        __atomic_store_n(&next, inLibc(::fclose, "fclose"), __ATOMIC_RELAXED);
    }
    return closeStream(stream, __atomic_load_n(&next, __ATOMIC_RELAXED));
}

// The child of a vfork runs the program's own code, where it could meet a breakpoint. GDB takes the
// breakpoints out of a fork's child, and POSIX allows a fork in its place.
[[gnu::visibility("default")]] pid_t vfork() noexcept {
    void* withoutHandlers = nextDefinition("_Fork"); // since glibc 2.34
    return withoutHandlers != nullptr ? reinterpret_cast<pid_t (*)()>(withoutHandlers)() : ::fork();
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

} // namespace rankdbg::preload
