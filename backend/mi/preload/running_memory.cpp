// Preloaded into GDB. GDB 10 writes breakpoints through ptrace, which fails while a process runs. It could
// then neither set nor remove one, and a forgotten one would kill the rank. Later GDBs use /proc, as this
// does.
#include <array>
#include <cerrno>
#include <cstdio>
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/ptrace.h>
#include <unistd.h>

namespace {

bool transferWord(pid_t thread, off_t address, long& word, bool writes) {
    std::array<char, 32> path{};
    (void)std::snprintf(path.data(), path.size(), "/proc/%d/mem", thread);
    const int file = ::open(path.data(), O_RDWR | O_CLOEXEC);
    const auto count =
        writes ? ::pwrite(file, &word, sizeof word, address) : ::pread(file, &word, sizeof word, address);
    ::close(file);
    return count == sizeof word;
}

} // namespace

// Under a name of its own, since the C library declares ptrace without its parameters.
[[gnu::visibility("default")]] long traceOrTransfer(int request, pid_t thread, long address,
                                                    long word) __asm__("ptrace");

long traceOrTransfer(int request, pid_t thread, long address, long word) {
    static long (*real)(int, ...) = nullptr;
    if (real == nullptr) {
        real = reinterpret_cast<decltype(real)>(::dlsym(RTLD_NEXT, "ptrace"));
    }
    const long result = real(request, thread, address, word);
    const bool reads = request == PTRACE_PEEKTEXT || request == PTRACE_PEEKDATA;
    const bool writes = request == PTRACE_POKETEXT || request == PTRACE_POKEDATA;
    if (result != -1 || errno != ESRCH || !(reads || writes)) {
        return result;
    }
    const bool moved = transferWord(thread, address, word, writes);
    errno = moved ? 0 : ESRCH;
    return !moved ? -1 : reads ? word : 0;
}
