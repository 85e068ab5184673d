// The signals that rankdbg must see before the program's handlers do: faults at the guard pages of
// --check-memory, and the traps of `catch nan` and of stubs once no debugger is left.
#pragma once

#include "preload/checks_link.hpp"

#include <array>
#include <cstdint>

// The agent reads it by this name: handshake::handlersSymbol.
extern "C" std::array<std::uintptr_t, 32> rankdbg_signal_handlers; // NOLINT(readability-identifier-naming)

namespace rankdbg::preload {

// Around a call by which the program sets or reads a handler. They do nothing for a signal that is not
// claimed.
void lendSignal(int signal);
void reclaimSignal(int signal);

// NOLINTNEXTLINE(readability-identifier-naming): claimSignalSymbol
extern "C" [[gnu::visibility("default")]] void rankdbg_claim_signal(int signal, Claimant claimant);
void claimFloatTraps();
void inForkedChild(void (*action)());

} // namespace rankdbg::preload
