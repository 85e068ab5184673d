// Tells whether a fault is an overflow of the stack, and what cures it.
#pragma once

#include "agent/checks/inspection.hpp"

namespace rankdbg::agent {

// `shellStack` is as in wire::Contact. Nothing if the fault has another cause. It must be used on a fiber.
std::optional<std::string> explainStackOverflow(const Inspection& at, symbols::Address fault, int pid,
                                                const std::string& shellStack);

} // namespace rankdbg::agent
