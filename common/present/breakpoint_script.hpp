// Breakpoints as the commands that set them.
#pragma once

#include "api/events.hpp"

namespace rankdbg {

// One line, without its newline. A breakpoint for `all` the ranks names none, and so suits a job of any size.
Result<std::string> commandThatSets(const BreakpointInfo& breakpoint, const RankSet& all);
// FILE:LINE, with the file in quotes if `break` needs them.
std::string locationOf(const std::string& file, int line);

} // namespace rankdbg
