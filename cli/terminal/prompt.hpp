#pragma once

#include "cli/driver.hpp"

namespace rankdbg::cli {

// Reads and runs commands with line editing, history and completion, until `quit` or Ctrl-D.
void runPrompt(Driver& driver);

} // namespace rankdbg::cli
