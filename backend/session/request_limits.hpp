#pragma once

#include "api/commands.hpp"

namespace rankdbg::session {

// An agent and its GDBs read expressions by recursion. One that could overflow their stacks never reaches
// them.
Result<> checkLimits(const Command& command);

} // namespace rankdbg::session
