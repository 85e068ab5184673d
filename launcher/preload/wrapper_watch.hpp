// What the library does in the programs that stand between the launcher and a rank: scripts, `env`, the
// starters of containers. It changes nothing that they do.
#pragma once

namespace rankdbg::preload {

// Tells the session if a program that starts with this environment will lack the library.
bool noteIfLibraryIsLost(const char* program, char* const* environment);

} // namespace rankdbg::preload
