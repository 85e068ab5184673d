// The `commands` blocks of `save breakpoints`. The session writes that file, but never hears of the blocks.
#pragma once

#include "cli/script/script.hpp"

namespace rankdbg::cli::script {

// The file has one line for each breakpoint. `blocks` has each one's commands, in the same order.
Result<> addCommands(const std::string& path, const std::vector<Script>& blocks);

} // namespace rankdbg::cli::script
