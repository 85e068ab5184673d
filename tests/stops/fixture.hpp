// A job on one of this folder's programs.
#pragma once

#include "data/fixture.hpp"

namespace rankdbg::test {

inline std::string line(const std::string& file, const std::string& name) {
    return mark("../stops/" + file, name);
}

inline std::string kernel(const std::string& name) {
    return line("kernels.f90", name);
}

} // namespace rankdbg::test
