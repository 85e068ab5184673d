// Notes the address of each signal's handler, which the kernel tells no other process. By it the agent tells
// the program's own handlers from those of run-time libraries. A signal that rankdbg has claimed still seems
// to the program to have the program's handler.

#include "preload/mpi_library.hpp"
#include "preload/signals/claimed_signals.hpp"

#include <sys/syscall.h>

namespace rankdbg::preload {
namespace {

void noteHandler(int signal) {
    std::array<std::uintptr_t, 8> action{}; // the kernel's struct sigaction begins with the handler
    const int before = errno;
    const auto at = static_cast<std::size_t>(signal);
    if (at < rankdbg_signal_handlers.size() &&
        ::syscall(SYS_rt_sigaction, signal, nullptr, &action, 8) == 0) {
        rankdbg_signal_handlers[at] = action[0];
    }
    errno = before;
}

// `sigaction` takes three arguments and gives an int. The others take two and give a pointer.
using Setter = std::uintptr_t (*)(int, void*, void*);

} // namespace

// Handlers call these, and must not call dlsym. So each is looked up as the library loads, or at its first
// use if that comes sooner. The label keeps the wrapper apart from the C library's declaration.
#define RANKDBG_SIGNAL_WRAPPER(wrapper, symbol)                                                              \
    namespace {                                                                                              \
    Setter wrapper##Next = reinterpret_cast<Setter>(nextDefinition(symbol));                                 \
    }                                                                                                        \
    [[gnu::visibility("default")]] std::uintptr_t wrapper(int signal, void* a, void* b) __asm__(symbol);     \
    std::uintptr_t wrapper(int signal, void* a, void* b) {                                                   \
        const auto next =                                                                                    \
            wrapper##Next != nullptr ? wrapper##Next : reinterpret_cast<Setter>(nextDefinition(symbol));     \
        lendSignal(signal);                                                                                  \
        const auto result = next(signal, a, b);                                                              \
        noteHandler(signal);                                                                                 \
        reclaimSignal(signal);                                                                               \
        return result;                                                                                       \
    }

// NOLINTBEGIN(misc-use-internal-linkage)
RANKDBG_SIGNAL_WRAPPER(setAction, "sigaction")
RANKDBG_SIGNAL_WRAPPER(setHandler, "signal")
RANKDBG_SIGNAL_WRAPPER(setStrictHandler, "__sysv_signal") // what `signal` means under -std=c11
RANKDBG_SIGNAL_WRAPPER(setSystemVHandler, "sysv_signal")
RANKDBG_SIGNAL_WRAPPER(setBsdHandler, "bsd_signal")
RANKDBG_SIGNAL_WRAPPER(setDisposition, "sigset")
// NOLINTEND(misc-use-internal-linkage)

} // namespace rankdbg::preload
