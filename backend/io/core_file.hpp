// What a core file says of its process, read without GDB. Nothing in the file is trusted.
#pragma once

#include "io/process_facts.hpp"
#include "model/result.hpp"

#include <optional>

namespace rankdbg::io {

struct CoreFile {
    struct Image {
        std::string path;
        std::string buildId; // empty if the core does not hold one
    };

    int thread = 0;                    // the kernel's id of the thread that got the signal
    std::optional<std::string> signal; // none if a tool such as gcore took it from a live process
    Settings environment;
    Image program;
    std::vector<Image> libraries;
    bool truncated = false;
};

Result<CoreFile> readCore(const std::string& path);
// Of a program or library, or empty if the linker gave it none. Fails if the file is neither.
Result<std::string> buildIdOf(const std::string& path);

} // namespace rankdbg::io
