// Which functions `step` passes over at first. GDB's own `skip` list holds that, so the user can change it.
#pragma once

#include <string_view>

namespace rankdbg::mi {

constexpr std::string_view standardLibraryPattern = "^(std|__gnu_cxx)::";

inline bool inStandardLibrary(std::string_view function) {
    return function.starts_with("std::") || function.starts_with("__gnu_cxx::");
}

} // namespace rankdbg::mi
