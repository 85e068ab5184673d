// A part of a file in a process's address space, by /proc or by a core file.
#pragma once

#include <cstdint>
#include <string>

namespace rankdbg {

struct Mapping {
    std::uint64_t from = 0;
    std::uint64_t to = 0;
    std::uint64_t offset = 0;
    std::string path;
};

} // namespace rankdbg
