// Turns a line as typed at the prompt into a typed request.
#pragma once

#include "api/commands.hpp"

namespace rankdbg {

Result<Request> parseCommand(std::string_view line);

// Splits "SET COMMAND", the text after `on`. A set may hold spaces, as in "0-3, 7".
std::pair<std::string_view, std::string_view> splitRankSet(std::string_view text);

} // namespace rankdbg
