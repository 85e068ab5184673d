// The processes below this one, read from /proc. Only a child subreaper keeps those whose parent ended.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace rankdbg::io {

// Parents come before their children. The ancestor 0 gives every process.
std::vector<int> liveDescendants(int ancestor);

// A process may fork meanwhile: to end them all, repeat SIGKILL while hasDescendants().
void signalDescendants(int signal);
// The same for the descendants of another process.
void signalDescendantsOf(int ancestor, int signal);
// Zombies do not count.
bool hasDescendants();
bool processGroupLives(int group);

// When a process started, in clock ticks since boot, which tells it from a later user of its pid.
// Absent once it has ended, as a zombie too.
std::optional<std::uint64_t> processStartTime(int pid);

} // namespace rankdbg::io
