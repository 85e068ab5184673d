// Fills fresh heap with zeros, since correct programs send the unused ends of their buffers. Large blocks
// come from calloc, whose untouched pages cost no memory.

#include "checks/next_allocator.hpp"

#include <cstring>
#include <malloc.h>

namespace rankdbg::check {
namespace {

// To the end of what the block can hold, which realloc may later hand out.
void* zeroedFrom(void* block, std::size_t from) {
    if (const auto size = block != nullptr ? nextAllocator<"malloc_usable_size", std::size_t>(block) : 0;
        size > from) {
        std::memset(static_cast<char*>(block) + from, 0, size - from);
    }
    return block;
}

} // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, readability-identifier-naming): libc's
// names.
extern "C" {

[[gnu::visibility("default")]] void* malloc(std::size_t size) noexcept {
    constexpr std::size_t large = 4096;
    return size < large ? zeroedFrom(nextAllocator<"malloc", void*>(size), 0)
                        : nextAllocator<"calloc", void*>(std::size_t{1}, size);
}

[[gnu::visibility("default")]] void* realloc(void* block, std::size_t size) noexcept {
    if (block == nullptr) {
        return malloc(size);
    }
    const auto before = nextAllocator<"malloc_usable_size", std::size_t>(block);
    return zeroedFrom(nextAllocator<"realloc", void*>(block, size), before);
}

[[gnu::visibility("default")]] void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
    return zeroedFrom(nextAllocator<"aligned_alloc", void*>(alignment, size), 0);
}

[[gnu::visibility("default")]] void* memalign(std::size_t alignment, std::size_t size) noexcept {
    return zeroedFrom(nextAllocator<"memalign", void*>(alignment, size), 0);
}

[[gnu::visibility("default")]] int posix_memalign(void** block, std::size_t alignment,
                                                  std::size_t size) noexcept {
    const int error = nextAllocator<"posix_memalign", int>(block, alignment, size);
    zeroedFrom(error == 0 ? *block : nullptr, 0);
    return error;
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name, readability-identifier-naming)

} // namespace rankdbg::check
