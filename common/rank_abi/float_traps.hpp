// The masks in x86-64's register MXCSR that `catch nan` clears.
#pragma once

#include <csignal>
#include <cstdint>

namespace rankdbg::check {

// In the preload library: the masks that the agent has cleared.
constexpr const char* floatTrapsSymbol = "rankdbg_float_traps";

constexpr std::uint32_t invalidMask = 0x80;
constexpr std::uint32_t divisionMask = 0x200;
constexpr std::uint32_t overflowMask = 0x400;

// By the code of a SIGFPE.
constexpr std::uint32_t maskOfTrap(int code) {
    return code == FPE_FLTINV   ? invalidMask
           : code == FPE_FLTDIV ? divisionMask
           : code == FPE_FLTOVF ? overflowMask
                                : 0;
}

// A program that wants a trap, as by feenableexcept, clears its mask in the x87's control word too.
constexpr std::uint32_t trapsOfDebugger(std::uint32_t cleared, std::uint32_t x87Control) {
    return cleared & x87Control << 7U;
}

} // namespace rankdbg::check
