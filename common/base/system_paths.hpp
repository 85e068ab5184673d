// Tells the files that come with the system from those of the user's program.
#pragma once

#include <string_view>

namespace rankdbg {

inline bool isSystemPath(std::string_view path) {
    return path.starts_with("/usr/include/") || path.starts_with("/usr/lib/");
}

} // namespace rankdbg
