// The commands of -ex and -x.
#pragma once

#include "cli/arguments.hpp"

namespace rankdbg::cli {

// Reads the files now, so that a missing one costs no time in the queue.
Result<std::vector<std::string>> loadScript(const std::vector<ScriptSource>& sources);

// A line's command, without blanks around it. Empty for a blank line or a comment.
std::string_view commandOf(std::string_view line);

} // namespace rankdbg::cli
