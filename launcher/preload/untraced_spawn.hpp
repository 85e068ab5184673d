// Starts a program as posix_spawn does, but out of GDB's sight.
//
// The C library starts programs with vfork. When one of a GDB's processes does that, GDB can leave a thread
// of another process halted for ever. So a rank's children are cloned untraced.
#pragma once

#include <spawn.h>

namespace rankdbg::preload {

// Set once the process has been given to a debugger. Until then the C library's own functions serve.
inline bool traced = false;

struct Spawn {
    const char* file;
    bool searchPath; // as posix_spawnp does
    const posix_spawn_file_actions_t* actions;
    const posix_spawnattr_t* attributes;
    char* const* arguments;
    char* const* environment;
};

// False if it uses an action or a flag that is newer than this code.
bool canSpawnUntraced(const Spawn& spawn);
// Gives 0 or an error number.
int spawnUntraced(pid_t& child, const Spawn& spawn);

} // namespace rankdbg::preload
