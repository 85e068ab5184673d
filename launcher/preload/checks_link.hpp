// How the preload library and the libraries of checks behind it work together. Each finds the others by name.
#pragma once

#include <csignal>
#include <cstdint>

namespace rankdbg::preload {

// The program's side of a call that the preload library passes on.
struct Caller {
    std::uintptr_t site;  // where the call returns to
    std::uintptr_t stack; // the stack pointer before it
};

// Called once MPI_Init has succeeded.
constexpr const char* beginChecksSymbol = "rankdbg_begin_checks";
// Gives the definition of a name behind the library of checks, or null.
constexpr const char* behindChecksSymbol = "rankdbg_behind_checks";
// Called with the rank's number, once the agent has let the rank go on from its first stop.
constexpr const char* attachedSymbol = "rankdbg_attached";

// The claimant sees a signal before the program's handler does, and gives false to pass it on.
using Claimant = bool (*)(const siginfo_t& signal, ucontext_t& context);
using ClaimSignal = void (*)(int signal, Claimant claimant);
constexpr const char* claimSignalSymbol = "rankdbg_claim_signal";

struct HeapBlock {
    std::uintptr_t address;
    std::size_t size;
};
using OnFree = void (*)(HeapBlock block, std::uintptr_t site);
// Finds the live block of --check-memory that holds an address. A watcher will hear when it is freed.
using FindBlock = bool (*)(std::uintptr_t address, HeapBlock* found, OnFree watcher);
constexpr const char* findBlockSymbol = "rankdbg_find_block";

} // namespace rankdbg::preload

// Both libraries define it, and the loader makes them share the first.
extern "C" {
// NOLINTBEGIN(readability-identifier-naming)
[[gnu::visibility("default"),
  gnu::tls_model("initial-exec")]] inline thread_local rankdbg::preload::Caller rankdbg_caller{};
// NOLINTEND(readability-identifier-naming)
}

// It must be expanded in the exported function itself.
#define RANKDBG_CALLER                                                                                       \
    rankdbg::preload::Caller {                                                                               \
        reinterpret_cast<std::uintptr_t>(__builtin_return_address(0)),                                       \
            reinterpret_cast<std::uintptr_t>(__builtin_dwarf_cfa())                                          \
    }
