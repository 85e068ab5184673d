// How the preload library works with the library of MPI checks, which stands right behind it.
#pragma once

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

} // namespace rankdbg::preload

// Both libraries define it, and the loader makes them share the first.
extern "C" {
// NOLINTNEXTLINE(readability-identifier-naming)
[[gnu::visibility("default"),
  gnu::tls_model("initial-exec")]] inline thread_local rankdbg::preload::Caller rankdbg_caller{};
}

// It must be expanded in the exported function itself.
#define RANKDBG_CALLER                                                                                       \
    rankdbg::preload::Caller {                                                                               \
        reinterpret_cast<std::uintptr_t>(__builtin_return_address(0)),                                       \
            reinterpret_cast<std::uintptr_t>(__builtin_dwarf_cfa())                                          \
    }
