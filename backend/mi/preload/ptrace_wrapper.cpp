// Preloaded into GDB, to mend two uses of ptrace by its older releases.
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <dlfcn.h>
#include <elf.h>
#include <fcntl.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <unistd.h>

namespace {

long (*real)(int, ...) = nullptr;

// GDB 10 writes breakpoints through ptrace, which fails while a process runs. It could then neither set nor
// remove one, and a forgotten one would kill the rank. Later GDBs use /proc, as this does.
bool transferWord(pid_t thread, off_t address, long& word, bool writes) {
    std::array<char, 32> path{};
    (void)std::snprintf(path.data(), path.size(), "/proc/%d/mem", thread);
    const int file = ::open(path.data(), O_RDWR | O_CLOEXEC);
    const auto count =
        writes ? ::pwrite(file, &word, sizeof word, address) : ::pread(file, &word, sizeof word, address);
    ::close(file);
    return count == sizeof word;
}

// The kernel takes the vector registers only whole. Before 14, GDB does not know those of Intel's AMX, and so
// on such a processor can call no function. They keep their values.
long setPartOfRegisters(pid_t thread, const iovec& part) {
    static std::array<char, 65536> all;
    iovec whole{all.data(), all.size()};
    if (real(PTRACE_GETREGSET, thread, long{NT_X86_XSTATE}, &whole) == -1 || whole.iov_len < part.iov_len) {
        errno = EFAULT;
        return -1;
    }
    std::memcpy(all.data(), part.iov_base, part.iov_len);
    return real(PTRACE_SETREGSET, thread, long{NT_X86_XSTATE}, &whole);
}

} // namespace

// Under a name of its own, since the C library declares ptrace without its parameters.
[[gnu::visibility("default")]] long traceOrTransfer(int request, pid_t thread, long address,
                                                    long word) __asm__("ptrace");

long traceOrTransfer(int request, pid_t thread, long address, long word) {
    if (real == nullptr) {
        real = reinterpret_cast<decltype(real)>(::dlsym(RTLD_NEXT, "ptrace"));
    }
    const long result = real(request, thread, address, word);
    if (result == -1 && errno == EFAULT && request == PTRACE_SETREGSET && address == NT_X86_XSTATE) {
        return setPartOfRegisters(thread,
                                  *reinterpret_cast<iovec*>(word)); // NOLINT(performance-no-int-to-ptr)
    }
    const bool reads = request == PTRACE_PEEKTEXT || request == PTRACE_PEEKDATA;
    const bool writes = request == PTRACE_POKETEXT || request == PTRACE_POKEDATA;
    if (result != -1 || errno != ESRCH || !(reads || writes)) {
        return result;
    }
    const bool moved = transferWord(thread, address, word, writes);
    errno = moved ? 0 : ESRCH;
    return !moved ? -1 : reads ? word : 0;
}
