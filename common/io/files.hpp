// Files, and where rankdbg keeps and finds its own.
#pragma once

#include "base/result.hpp"

#include <optional>
#include <string>
#include <string_view>

namespace rankdbg::io {

// Fails on a file larger than the limit.
Result<std::string> readFile(const std::string& path, std::size_t limit = std::size_t{64} << 20U);
// Replaces the file atomically. Only its owner can read it.
Result<> writePrivateFile(const std::string& path, std::string_view bytes);

// An unset variable and an empty one are both absent.
std::optional<std::string> environmentVariable(const char* name);
// The absolute path of an executable file: a name is looked up on PATH, as a shell would.
std::optional<std::string> findProgram(const std::string& name);
// A file of this installation, such as "bin/rankdbg-agent".
std::string installedFile(std::string_view relativePath);
// A folder under $RANKDBG_STATE_DIR, or else $XDG_STATE_HOME/rankdbg or ~/.local/state/rankdbg. It is made if
// missing, for its owner alone. If the home folder is read-only, it lies in $SCRATCH, in the working folder
// if `otherHosts` must read it, or in /tmp.
Result<std::string> stateDirectory(std::string_view name, bool otherHosts = false);
// A new folder of this host, for its owner alone.
Result<std::string> makeTemporaryFolder(std::string_view name);
std::string hostName();
// Raises the limit on open files as far as allowed.
void allowManyFiles();

} // namespace rankdbg::io
