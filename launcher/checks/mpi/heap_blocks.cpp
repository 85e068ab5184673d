#include "checks/mpi/heap_blocks.hpp"

#include "checks/next_allocator.hpp"
#include "rank_abi/heap_records.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <dlfcn.h>

namespace rankdbg::check {
namespace {

// An entry is one word, so threads need no lock. The bucket gives the bits of the address that it lacks.
using Entry = std::atomic<std::uint64_t>;
constexpr unsigned alignmentBits = 4;
constexpr unsigned bucketBits = 15;
constexpr unsigned tagShift = 35;
constexpr std::uint64_t watchedBit = std::uint64_t{1} << (tagShift - 1);
constexpr std::uint64_t sizeMask = watchedBit - 1;
constexpr std::size_t bucketMask = (1U << bucketBits) - 1;
alignas(64) std::array<std::array<Entry, 4>, bucketMask + 1> buckets{};

constexpr auto relaxed = std::memory_order_relaxed;

std::uint64_t tagOf(Word address) {
    return address >> (alignmentBits + bucketBits);
}

auto& bucketOf(Word address) {
    return buckets[((address >> alignmentBits) ^ tagOf(address)) & bucketMask];
}

bool canBeEntered(Word address) {
    return address % (1U << alignmentBits) == 0 && tagOf(address) != 0 &&
           tagOf(address) >> (64 - tagShift) == 0;
}

// The entry, and what it held.
std::pair<Entry*, std::uint64_t> entryOf(Word address) {
    if (canBeEntered(address)) {
        for (auto& entry : bucketOf(address)) {
            if (const auto held = entry.load(relaxed); held >> tagShift == tagOf(address)) {
                return {&entry, held};
            }
        }
    }
    return {nullptr, 0};
}

// The smallest block of a full bucket gives way.
void* enterBlock(void* block, std::size_t size) {
    if (const auto address = reinterpret_cast<Word>(block);
        !insideChecks && canBeEntered(address) && size <= sizeMask) {
        std::ranges::min_element(bucketOf(address), {}, [](const Entry& entry) {
            return entry.load(relaxed) & (watchedBit | sizeMask);
        })->store(tagOf(address) << tagShift | size, relaxed);
    }
    return block;
}

void removeBlock(void* block, void* caller) {
    const auto address = reinterpret_cast<Word>(block);
    if (const auto [entry, held] = entryOf(address); entry != nullptr) {
        if ((held & watchedBit) != 0 && !insideChecks) {
            onFree({address, held & sizeMask}, reinterpret_cast<Word>(caller));
        }
        entry->store(0, relaxed);
    }
}

// With --check-memory the program's blocks are in that library's heap, which knows them all.
std::optional<HeapBlock> checkedBlock(Word address, preload::OnFree watcher = nullptr) {
    static void* find = nullptr;
    if (!heap::isInRegions(address)) {
        return std::nullopt;
    }
    find = find != nullptr ? find : ::dlsym(RTLD_DEFAULT, preload::findBlockSymbol);
    HeapBlock block{};
    return find != nullptr && reinterpret_cast<preload::FindBlock>(find)(address, &block, watcher)
               ? std::optional(block)
               : std::nullopt;
}

} // namespace

std::optional<HeapBlock> blockStartingAt(Word address) {
    const auto [entry, held] = entryOf(address);
    return entry != nullptr ? std::optional(HeapBlock{address, held & sizeMask}) : checkedBlock(address);
}

std::optional<HeapBlock> blockHolding(Word address) {
    for (std::size_t index = 0; index < buckets.size(); ++index) {
        for (const auto& entry : buckets[index]) {
            const auto held = entry.load(relaxed);
            const auto tag = held >> tagShift;
            const Word start = (tag << bucketBits | ((index ^ tag) & bucketMask)) << alignmentBits;
            if (address - start < (held & sizeMask)) {
                return HeapBlock{start, held & sizeMask};
            }
        }
    }
    return std::nullopt;
}

void watchBlock(Word address) {
    checkedBlock(address, [](HeapBlock block, Word site) { insideChecks ? void() : onFree(block, site); });
    if (auto [entry, held] = entryOf(address); entry != nullptr) {
        entry->compare_exchange_strong(held, held | watchedBit, relaxed);
    }
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, readability-identifier-naming): libc's
// names.
extern "C" {

[[gnu::visibility("default")]] void* malloc(std::size_t size) noexcept {
    return enterBlock(nextAllocator<"malloc", void*>(size), size);
}

[[gnu::visibility("default")]] void* calloc(std::size_t count, std::size_t size) noexcept {
    return enterBlock(nextAllocator<"calloc", void*>(count, size), count * size);
}

[[gnu::visibility("default")]] void* realloc(void* block, std::size_t size) noexcept {
    removeBlock(block, __builtin_return_address(0));
    return enterBlock(nextAllocator<"realloc", void*>(block, size), size);
}

[[gnu::visibility("default")]] void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
    return enterBlock(nextAllocator<"aligned_alloc", void*>(alignment, size), size);
}

[[gnu::visibility("default")]] int posix_memalign(void** block, std::size_t alignment,
                                                  std::size_t size) noexcept {
    const int error = nextAllocator<"posix_memalign", int>(block, alignment, size);
    enterBlock(error == 0 ? *block : nullptr, size);
    return error;
}

[[gnu::visibility("default")]] void free(void* block) noexcept {
    removeBlock(block, __builtin_return_address(0));
    nextAllocator<"free", void>(block);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name, readability-identifier-naming)

} // namespace rankdbg::check
