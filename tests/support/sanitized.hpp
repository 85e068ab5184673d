#pragma once

namespace rankdbg::test {

#ifdef RANKDBG_SANITIZED
constexpr bool sanitized = true;
#else
constexpr bool sanitized = false;
#endif

} // namespace rankdbg::test
