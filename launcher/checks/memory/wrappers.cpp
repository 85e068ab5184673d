// The allocator's entry points. What is not the program's goes to the next allocator.

#include "checks/memory/blocks.hpp"
#include "checks/memory/mistakes.hpp"
#include "checks/next_allocator.hpp"

#include <atomic>
#include <bit>
#include <cstring>

namespace rankdbg::check {
namespace {

using heap::Family;

void* allocateAligned(std::size_t size, std::size_t alignment, const CallerFrame& caller,
                      Family family = Family::Malloc) {
    return std::has_single_bit(alignment)
               ? allocateBlock({size, std::max<std::size_t>(alignment, 2 * heap::edge), family}, caller)
               : nullptr;
}

void release(void* pointer, Family family, const CallerFrame& caller) {
    const auto address = reinterpret_cast<Word>(pointer);
    if (heap::isInRegions(address)) {
        if (const auto block = blockToFree(address, family, caller)) {
            freeBlock(*block, caller);
        }
    } else if (pointer != nullptr && !reportIfNeverAllocated(address, caller)) {
        nextAllocator<"free", void>(pointer);
    }
}

void* resize(void* pointer, std::size_t size, const CallerFrame& caller) {
    const auto address = reinterpret_cast<Word>(pointer);
    if (pointer != nullptr && !heap::isInRegions(address)) {
        return reportIfNeverAllocated(address, caller) ? nullptr
                                                       : nextAllocator<"realloc", void*>(pointer, size);
    }
    const auto old = pointer != nullptr ? blockToFree(address, Family::Malloc, caller) : std::nullopt;
    if (old && size > 0 && resizeInPlace(*old, size)) {
        return pointer;
    }
    void* moved = nullptr;
    if (!old || size > 0) {
        const std::size_t kept = old ? std::min<std::size_t>(old->slot().size, size) : 0;
        moved = allocateBlock({.size = size, .copied = kept}, caller);
        moved = moved != nullptr ? moved : nextAllocator<"malloc", void*>(size);
        if (moved == nullptr) {
            return nullptr;
        }
        std::memcpy(moved, old ? pointer : moved, kept);
    }
    if (old) {
        freeBlock(*old, caller);
    }
    return moved;
}

char* duplicate(const char* text, std::size_t length, const CallerFrame& caller) {
    void* block = allocateBlock({length + 1}, caller);
    auto* copy = static_cast<char*>(block != nullptr ? block : nextAllocator<"malloc", void*>(length + 1));
    if (copy != nullptr) {
        *std::copy_n(text, length, copy) = '\0';
    }
    return copy;
}

// A program may replace some of the operators, and rely on the standard library's others to call those.
bool operatorsAreReplaced() {
    static std::atomic<int> replaced = -1;
    if (replaced.load(std::memory_order_relaxed) < 0) {
        constexpr std::array names = {
            "_Znwm", "_Znam", "_ZdlPv", "_ZdaPv", "_ZnwmSt11align_val_t", "_ZdlPvSt11align_val_t"};
        replaced = std::ranges::any_of(names, [](const char* name) {
            const auto library = libraryAt(reinterpret_cast<Word>(::dlsym(RTLD_DEFAULT, name)));
            return !library.value_or("").starts_with(heap::library);
        });
    }
    return replaced.load(std::memory_order_relaxed) != 0;
}

// The standard library's own operator calls the new-handler, and throws.
template <FunctionName Name, class... Rest>
void* operatorNew(Family family, const CallerFrame& caller, std::size_t size, std::size_t alignment,
                  Rest... rest) {
    void* block = nullptr;
    if (!operatorsAreReplaced()) {
        block = allocateAligned(size, alignment, caller, family);
        if (block != nullptr || nextAllocator<"posix_memalign", int>(&block, alignment, size) == 0) {
            return block;
        }
    }
    return nextAllocator<Name, void*>(size, rest...);
}

template <FunctionName Name, class... Rest>
void operatorDelete(Family family, const CallerFrame& caller, void* pointer, Rest... rest) {
    if (operatorsAreReplaced()) {
        nextAllocator<Name, void>(pointer, rest...);
    } else {
        release(pointer, family, caller);
    }
}

} // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, readability-identifier-naming): libc's
// names.
#pragma GCC visibility push(default)
extern "C" {

void* malloc(std::size_t size) noexcept {
    void* block = allocateBlock({size}, RANKDBG_CALLER_FRAME);
    return block != nullptr ? block : nextAllocator<"malloc", void*>(size);
}

void* calloc(std::size_t count, std::size_t each) noexcept {
    std::size_t size = 0;
    void* block = __builtin_mul_overflow(count, each, &size)
                      ? nullptr
                      : allocateBlock({.size = size, .zeroed = true}, RANKDBG_CALLER_FRAME);
    return block != nullptr ? block : nextAllocator<"calloc", void*>(count, each);
}

void* realloc(void* pointer, std::size_t size) noexcept {
    return resize(pointer, size, RANKDBG_CALLER_FRAME);
}

void free(void* pointer) noexcept {
    release(pointer, Family::Malloc, RANKDBG_CALLER_FRAME);
}

void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
    void* block = allocateAligned(size, alignment, RANKDBG_CALLER_FRAME);
    return block != nullptr ? block : nextAllocator<"aligned_alloc", void*>(alignment, size);
}

void* memalign(std::size_t alignment, std::size_t size) noexcept {
    void* block = allocateAligned(size, alignment, RANKDBG_CALLER_FRAME);
    return block != nullptr ? block : nextAllocator<"memalign", void*>(alignment, size);
}

int posix_memalign(void** result, std::size_t alignment, std::size_t size) noexcept {
    void* block =
        alignment < sizeof(void*) ? nullptr : allocateAligned(size, alignment, RANKDBG_CALLER_FRAME);
    if (block == nullptr) {
        return nextAllocator<"posix_memalign", int>(result, alignment, size);
    }
    *result = block;
    return 0;
}

std::size_t malloc_usable_size(void* pointer) noexcept {
    const auto block = blockAround(reinterpret_cast<Word>(pointer));
    return block ? block->slot().size : nextAllocator<"malloc_usable_size", std::size_t>(pointer);
}

char* strdup(const char* text) noexcept {
    return duplicate(text, std::strlen(text), RANKDBG_CALLER_FRAME);
}

char* strndup(const char* text, std::size_t most) noexcept {
    return duplicate(text, ::strnlen(text, most), RANKDBG_CALLER_FRAME);
}
}
#pragma GCC visibility pop
// NOLINTEND(readability-inconsistent-declaration-parameter-name, readability-identifier-naming)

} // namespace rankdbg::check

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are parts of names.
// Each is written with the two words that may follow its first argument, whatever it really takes. `ending`
// is that of its mangled name.
#define RANKDBG_OPERATOR_NEW(letters, ending, family, aligned)                                               \
    extern "C" [[gnu::visibility("default")]] void* _Z##letters##m##ending(std::size_t size, std::size_t a,  \
                                                                           std::size_t b) {                  \
        using namespace rankdbg::check;                                                                      \
        return operatorNew<"_Z" #letters "m" #ending>(Family::family, RANKDBG_CALLER_FRAME, size,            \
                                                      (aligned) ? std::max(a, sizeof(void*)) : 16, a, b);    \
    }
#define RANKDBG_OPERATOR_DELETE(letters, ending, family)                                                     \
    extern "C" [[gnu::visibility("default")]] void _Z##letters##Pv##ending(void* pointer, std::size_t a,     \
                                                                           std::size_t b) {                  \
        using namespace rankdbg::check;                                                                      \
        operatorDelete<"_Z" #letters "Pv" #ending>(Family::family, RANKDBG_CALLER_FRAME, pointer, a, b);     \
    }
#define RANKDBG_OPERATORS(makes, frees, family)                                                              \
    RANKDBG_OPERATOR_NEW(makes, , family, false)                                                             \
    RANKDBG_OPERATOR_NEW(makes, RKSt9nothrow_t, family, false)                                               \
    RANKDBG_OPERATOR_NEW(makes, St11align_val_t, family, true)                                               \
    RANKDBG_OPERATOR_NEW(makes, St11align_val_tRKSt9nothrow_t, family, true)                                 \
    RANKDBG_OPERATOR_DELETE(frees, , family)                                                                 \
    RANKDBG_OPERATOR_DELETE(frees, m, family)                                                                \
    RANKDBG_OPERATOR_DELETE(frees, RKSt9nothrow_t, family)                                                   \
    RANKDBG_OPERATOR_DELETE(frees, St11align_val_t, family)                                                  \
    RANKDBG_OPERATOR_DELETE(frees, mSt11align_val_t, family)                                                 \
    RANKDBG_OPERATOR_DELETE(frees, St11align_val_tRKSt9nothrow_t, family)

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the mangled names of C++.
RANKDBG_OPERATORS(nw, dl, New)
RANKDBG_OPERATORS(na, da, NewArray)
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
// NOLINTEND(bugprone-macro-parentheses)
