// Reads arrays of numbers straight from a rank's memory, which is a thousand times faster than through GDB.
#pragma once

#include "agent/scope.hpp"

namespace rankdbg::agent {

struct ArrayLayout {
    struct Dimension {
        std::int64_t extent = 0;
        std::int64_t stride = 0; // in bytes
    };
    mi::Address start = 0;
    std::string dtype;
    std::vector<Dimension> dimensions; // the one that runs fastest comes first

    [[nodiscard]] std::int64_t count() const;
};

// Fails unless the item is an array of numbers in memory.
Task<Result<ArrayLayout>> layoutOf(Scope& scope, Item array);

class ArrayReader {
public:
    // Gives bytes that the system does not: a core file's, or those of a process that we may not read.
    using Fallback = std::function<Task<Result<std::string>>(mi::Address address, std::size_t size)>;

    ArrayReader(ArrayLayout layout, int pid, Fallback fallback);
    ArrayReader(ArrayLayout layout, const Scope& scope);

    // These elements, side by side.
    Task<Result<std::string>> read(std::int64_t first, std::int64_t count);

private:
    Task<Result<>> copy(mi::Address address, char* to, std::size_t size);

    ArrayLayout layout_;
    int pid_;
    Fallback fallback_;
};

} // namespace rankdbg::agent
