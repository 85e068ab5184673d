// GDB's commands that rankdbg does not have, so that one of them is never taken for a typing mistake.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace rankdbg {

// What to do instead, if GDB has this command. `lead` is "", or the words before it, such as "info ".
std::optional<std::string> adviceOnGdbCommand(std::string_view lead, std::string_view word);

} // namespace rankdbg
