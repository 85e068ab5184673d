// The agent refuses an older GDB, and `doctor` warns of one.
#pragma once

namespace rankdbg {

constexpr int oldestGdb = 10;

} // namespace rankdbg
