// Which functions `step` passes over at first. GDB's own `skip` list holds that, so the user can change it.
#pragma once

#include <string_view>

namespace rankdbg::mi {

constexpr std::string_view standardLibraryPattern = "^(std|__gnu_cxx)::";

} // namespace rankdbg::mi
