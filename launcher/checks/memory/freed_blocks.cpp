#include "checks/memory/freed_blocks.hpp"

#include "checks/memory/blocks.hpp"
#include "checks/memory/mistakes.hpp"
#include "checks/memory/patterns.hpp"
#include "checks/memory/rations.hpp"

#include <cerrno>
#include <sys/mman.h>

namespace rankdbg::check {
namespace {

// Packed blocks, the oldest first.
std::array<Block, 1U << 15U> heldBlocks{};
std::size_t oldestHeld = 0;
std::size_t heldCount = 0;
std::uint64_t heldBytes = 0;

struct Warm {
    Block block;
    Word bytes;
};
std::array<Warm, 64> warmBlocks{};
std::size_t warmCount = 0;
Word warmBytes = 0;

std::optional<Block> takeOldestHeld(bool always) {
    constexpr std::uint64_t mostBytes = 4 << 20;
    if (heldCount == 0 || (!always && heldCount < heldBlocks.size() / 2 && heldBytes <= mostBytes)) {
        return std::nullopt;
    }
    const Block block = heldBlocks[oldestHeld];
    oldestHeld = (oldestHeld + 1) % heldBlocks.size();
    --heldCount;
    heldBytes -= heap::strideOf(block.position.sizeClass);
    return block;
}

// Called with the lock, which it gives up.
void releaseOldest(bool all) {
    while (const auto block = takeOldestHeld(all)) {
        const auto layout = block->layout();
        if (const auto change = firstChange(layout.block, layout.end, heap::freedPattern)) {
            unlockHeap();
            reportWriteAfterFree(*block, *change);
            lockHeap();
        }
        returnSlot(*block);
    }
    unlockHeap();
}

void unmapBlock(Block block) {
    const auto layout = block.layout();
    const auto [sizeClass, index] = block.position;
    const bool whole = block.slot().opened;
    const int before = errno;
    ::munmap(pointerTo(whole ? block.position.start() : layout.from),
             whole ? heap::strideOf(sizeClass) : layout.to - layout.from);
    errno = before;
    lockHeap();
    countMapping(-1);
    returnSlot(block);
    unlockHeap();
}

Warm takeWarmAt(std::size_t at) {
    const auto warm = warmBlocks[at];
    std::copy(warmBlocks.begin() + at + 1, warmBlocks.begin() + warmCount, warmBlocks.begin() + at);
    --warmCount;
    warmBytes -= warm.bytes;
    return warm;
}

// Called with the lock, which it gives up.
void keepWarm(Block block, Word bytes) {
    constexpr Word leastRoom = 16 << 20;
    const Word room = leastRoom + static_cast<Word>(rankdbg_heap.peak) / 4;
    while (warmCount == warmBlocks.size() || (warmCount > 0 && warmBytes + bytes > room)) {
        const auto oldest = takeWarmAt(0);
        unlockHeap();
        unmapBlock(oldest.block);
        lockHeap();
    }
    warmBlocks[warmCount++] = {block, bytes};
    warmBytes += bytes;
    unlockHeap();
}

} // namespace

void holdBack(Block block) {
    const auto layout = block.layout();
    if (!block.position.isGuarded()) {
        fill(layout.block, layout.end, heap::freedPattern);
        lockHeap();
        heldBlocks[(oldestHeld + heldCount++) % heldBlocks.size()] = block;
        heldBytes += heap::strideOf(block.position.sizeClass);
        releaseOldest(false);
        return;
    }
    // Above this size the C library unmaps every block too.
    constexpr Word largestWarm = 32 << 20;
    const Word bytes = layout.to - layout.from;
    lockHeap();
    if (block.slot().opened || bytes > largestWarm || takeTime(bytes, originAt(block.slot().allocatedBy))) {
        unlockHeap();
        unmapBlock(block);
    } else {
        keepWarm(block, bytes);
        tellLimit(limitOfHaste);
    }
}

void releaseHeldBlocks() {
    lockHeap();
    releaseOldest(true);
}

std::optional<Block> takeWarmBlock(std::size_t size) {
    const Word bytes = heap::roundUp(std::max<std::size_t>(size, 1), rankdbg_heap.pageSize);
    for (std::size_t at = warmCount; at-- > 0;) {
        if (warmBlocks[at].bytes == bytes) {
            return takeWarmAt(at).block;
        }
    }
    return std::nullopt;
}

} // namespace rankdbg::check
