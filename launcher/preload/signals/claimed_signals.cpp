#include "preload/signals/claimed_signals.hpp"

#include "preload/mpi_library.hpp"
#include "rank_abi/float_traps.hpp"

#include <cerrno>

// Before glibc 2.28, pthread_atfork itself needs libpthread.
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" int __register_atfork(void (*prepare)(), void (*parent)(), void (*child)(), void* library);

// NOLINTBEGIN(readability-identifier-naming): the agent finds them by name.
extern "C" {
[[gnu::visibility("default"), gnu::used]] std::array<std::uintptr_t, 32> rankdbg_signal_handlers{};
[[gnu::visibility("default"), gnu::used]] volatile std::uint32_t rankdbg_float_traps = 0;
}
// NOLINTEND(readability-identifier-naming)

namespace rankdbg::preload {
namespace {

struct Claim {
    Claimant claimant;
    Claimant earlier; // it is asked second
    struct sigaction programs;
};
std::array<Claim, 32> claims{};
int (*realAction)(int, const struct sigaction*, struct sigaction*) = nullptr;

Claim* claimOf(int signal) {
    const auto at = static_cast<std::size_t>(signal);
    return at < claims.size() && claims[at].claimant != nullptr ? &claims[at] : nullptr;
}

// True if the program's handler is to run.
[[gnu::noinline]] bool isForProgram(int signal, const siginfo_t& info, void* context) {
    const Claim& claim = claims[static_cast<std::size_t>(signal)];
    const int before = errno;
    auto& registers = *static_cast<ucontext_t*>(context);
    const bool taken =
        claim.claimant(info, registers) || (claim.earlier != nullptr && claim.earlier(info, registers));
    const bool fatal = claim.programs.sa_handler == SIG_DFL;
    if (!taken && (fatal || (static_cast<unsigned>(claim.programs.sa_flags) & SA_RESETHAND) != 0)) {
        const struct sigaction standard {};
        realAction(signal, &standard, nullptr);
    }
    if (!taken && fatal && (info.si_code <= 0 || signal == SIGTRAP)) { // a fault comes again by itself
        (void)::raise(signal);
    }
    errno = before;
    return !taken && !fatal;
}

// The last call is a jump, so the program's handler finds the stack that it would have without us.
void dispatch(int signal, siginfo_t* info, void* context) {
    if (isForProgram(signal, *info, context)) {
        claims[static_cast<std::size_t>(signal)].programs.sa_sigaction(signal, info, context);
    }
}

} // namespace

void lendSignal(int signal) {
    struct sigaction now {};
    if (const Claim* claim = claimOf(signal);
        claim != nullptr && realAction(signal, nullptr, &now) == 0 && now.sa_sigaction == dispatch) {
        realAction(signal, &claim->programs, nullptr);
    }
}

void reclaimSignal(int signal) {
    struct sigaction now {};
    Claim* claim = claimOf(signal);
    if (claim == nullptr || realAction(signal, nullptr, &now) != 0 || now.sa_sigaction == dispatch ||
        now.sa_handler == SIG_IGN) {
        return;
    }
    claim->programs = now;
    if (now.sa_handler == SIG_DFL) {
        rankdbg_signal_handlers[static_cast<std::size_t>(signal)] =
            reinterpret_cast<std::uintptr_t>(dispatch);
    }
    now.sa_sigaction = dispatch;
    now.sa_flags = static_cast<int>((static_cast<unsigned>(now.sa_flags) | SA_SIGINFO) & ~SA_RESETHAND);
    realAction(signal, &now, nullptr);
}

// The first claim is made before any stub's, which comes at any instruction and so must not call dlsym.
void rankdbg_claim_signal(int signal, Claimant claimant) {
    if (realAction == nullptr) {
        realAction = reinterpret_cast<decltype(realAction)>(nextDefinition("sigaction"));
    }
    Claim& claim = claims[static_cast<std::size_t>(signal)];
    claim.earlier = claim.claimant;
    claim.claimant = claimant;
    reclaimSignal(signal);
}

void inForkedChild(void (*action)()) {
    __register_atfork(nullptr, nullptr, action, nullptr);
}

// While the agent lives, it keeps such a signal from the rank. A forked child has no debugger.
void claimFloatTraps() {
#if defined(__x86_64__)
    rankdbg_claim_signal(SIGFPE, [](const siginfo_t& trap, ucontext_t& context) {
        auto& registers = *context.uc_mcontext.fpregs;
        const auto ours = check::trapsOfDebugger(rankdbg_float_traps, registers.cwd);
        const bool taken = (check::maskOfTrap(trap.si_code) & ours) != 0;
        registers.mxcsr |= taken ? ours : 0;
        return taken;
    });
    inForkedChild([] {
        std::uint16_t x87Control = 0;
        __asm__("fnstcw %0" : "=m"(x87Control));
        __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() |
                               check::trapsOfDebugger(rankdbg_float_traps, x87Control));
    });
#endif
}

} // namespace rankdbg::preload
