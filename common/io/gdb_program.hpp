// Which GDB to run.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace rankdbg::io {

// From what `gdb --version` prints: "GNU gdb (Debian 13.1-3) 13.1".
std::string versionLineOfGdb(std::string_view said);
std::optional<int> majorVersionOfGdb(std::string_view said);
// The one of the full tarball.
std::optional<std::string> carriedGdb();
// The host's own, unless that is missing or too old and we carry one.
std::string bestGdb(const std::string& own);

} // namespace rankdbg::io
