// Switches the checks on in a rank, takes its faults at guard pages, and ends the checks with the process.

#include "checks/findings.hpp"
#include "checks/memory/blocks.hpp"
#include "checks/memory/mistakes.hpp"
#include "checks/memory/patterns.hpp"
#include "checks/memory/rations.hpp"
#include "preload/checks_link.hpp"

#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>
#include <utility>

namespace rankdbg::check {
namespace {

Access accessOf(const siginfo_t& fault, const ucontext_t& context) {
    const auto address = reinterpret_cast<Word>(fault.si_addr);
#if defined(__x86_64__)
    const auto& registers = context.uc_mcontext.gregs;
    return {address, static_cast<Word>(registers[REG_RIP]),
            (registers[REG_ERR] & 2) != 0 ? "writes" : "reads"};
#elif defined(__aarch64__)
    return {address, context.uc_mcontext.pc, "uses"};
#else
    return {address, 0, "uses"};
#endif
}

// The program goes on with memory at that address, as it would have without the checks.
bool takeFault(const siginfo_t& fault, ucontext_t& context) {
    const auto access = accessOf(fault, context);
    const auto block = fault.si_code > 0 ? blockAround(access.address) : std::nullopt;
    if (!block || !block->position.isGuarded()) {
        return false;
    }
    // A call from `print` returns by a fault, at which the kernel would drop our handler if that were
    // blocked.
    sigset_t faults;
    ::sigemptyset(&faults);
    ::sigaddset(&faults, SIGSEGV);
    ::pthread_sigmask(SIG_UNBLOCK, &faults, nullptr);
    reportAccess(*block, access);
    const auto layout = block->layout();
    const bool inside = layout.from <= access.address && access.address < layout.to;
    const Word from = inside ? layout.from : access.address & ~(rankdbg_heap.pageSize - 1);
    const Word to = inside ? layout.to : from + rankdbg_heap.pageSize;
    auto& slot = block->slot();
    slot.opened = true;
    slot.damaged = true; // on its way to the guard page the program has written the edge too
    if (mapPages(from, to)) {
        fill(from, to, inside ? heap::freedPattern : heap::edgePattern);
        return true;
    }
    return isMapped(from); // another thread may have come first
}

void beginChecks() {
    static bool tried = false;
    if (std::exchange(tried, true)) {
        return;
    }
    const auto claim =
        reinterpret_cast<preload::ClaimSignal>(::dlsym(RTLD_DEFAULT, preload::claimSignalSymbol));
    const bool sanitized = ::dlsym(RTLD_DEFAULT, "__sanitizer_get_allocated_size") != nullptr;
    ::dlerror();
    ownRank = -1;
    keepEarlyFindings();
    if (sanitized || claim == nullptr || !beginSlots()) {
        tellLimit(sanitized ? "The heap is not checked, since the program has a sanitizer that does so."
                            : "The heap is not checked, since the addresses that it needs are not free.");
        return;
    }
    const char* wish = std::getenv(heap::guardVariable);
    const std::string_view guard = wish != nullptr ? wish : "";
    rankdbg_heap.guard = guard == "below"  ? heap::Guard::Below
                         : guard == "none" ? heap::Guard::None
                                           : heap::Guard::Above;
    rankdbg_heap.pageSize = static_cast<std::uint64_t>(::getpagesize());
    beginRations();
    claim(SIGSEGV, takeFault);
    ::pthread_atfork(lockHeap, unlockHeap, [] {
        rankdbg_heap.active = false; // a lock of the loader's may be held for ever
        unlockHeap();
    });
    rankdbg_heap.active = true;
}

// A launcher or a shell has this library too, but no MPI.
[[gnu::constructor]] void beginInRank() {
    if (::dlsym(RTLD_NEXT, "PMPI_Get_version") != nullptr) {
        beginChecks();
    }
    ::dlerror();
}

// It runs after the program's own destructors.
[[gnu::destructor]] void endChecks() {
    if (rankdbg_heap.active) {
        checkAllBlocks();
        askForLeaks();
    }
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are in checks_link.hpp
extern "C" {

// Python loads MPI late, so there the checks begin only now.
[[gnu::visibility("default")]] void rankdbg_attached(int rank) {
    beginChecks();
    ownRank = rank;
    deliverEarlyFindings();
}

[[gnu::visibility("default")]] bool rankdbg_find_block(Word address, preload::HeapBlock* found,
                                                       preload::OnFree watcher) {
    const auto block = blockAround(address);
    if (!block || block->slot().use != heap::Use::Live) {
        return false;
    }
    const auto layout = block->layout();
    if (address < layout.block || address > layout.end) {
        return false;
    }
    if (watcher != nullptr) {
        onWatchedFree = watcher;
        block->slot().watched = true;
    }
    *found = {layout.block, layout.end - layout.block};
    return true;
}
}
// NOLINTEND(readability-identifier-naming)

} // namespace rankdbg::check
