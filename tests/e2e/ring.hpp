#pragma once

#include "support/debugger.hpp"

namespace rankdbg::test {

// The marked line of ring.c.
inline std::string at(const std::string& name) {
    return mark("ring.c", name);
}

} // namespace rankdbg::test
