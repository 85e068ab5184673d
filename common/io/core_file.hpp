// What a core file says of its process, read without GDB. Nothing in the file is trusted.
#pragma once

#include "base/mapping.hpp"
#include "base/result.hpp"
#include "io/process_facts.hpp"

#include <functional>
#include <optional>
#include <span>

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

// The memory that a core file holds, and the files that its process had loaded.
class CoreContents {
public:
    // `program` stands for the one that the core names. A file that cannot be read holds nothing.
    CoreContents(const std::string& path, const std::string& program);

    // By address, without the libraries that have been built anew since.
    [[nodiscard]] const std::vector<Mapping>& mappings() const { return mappings_; }
    // False unless it holds all of the bytes. Those that a program's file has are often left out.
    [[nodiscard]] bool read(std::uint64_t address, std::span<char> to) const;

private:
    std::function<std::string(std::uint64_t address, std::uint64_t size)> memory_;
    std::vector<Mapping> mappings_;
};

Result<CoreFile> readCore(const std::string& path);
// Of a program or library, or empty if the linker gave it none. Fails if the file is neither.
Result<std::string> buildIdOf(const std::string& path);

} // namespace rankdbg::io
