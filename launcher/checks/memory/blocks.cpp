#include "checks/memory/blocks.hpp"

#include "checks/memory/freed_blocks.hpp"
#include "checks/memory/mistakes.hpp"
#include "checks/memory/patterns.hpp"
#include "checks/memory/rations.hpp"

#include <atomic>
#include <bit>
#include <cstring>
#include <sched.h>

namespace rankdbg::check {
namespace {

using heap::Use;

std::atomic<bool> heapLocked = false;

// Filling touches every page, of which a program may never use most.
constexpr std::size_t mostFilled = std::size_t{256} << 20U;

struct Placed {
    std::optional<Block> block;
    bool unmapped = false;
    const char* limit = nullptr;
};

Placed placeBlock(const Wanted& wanted, const heap::Origin& origin, bool runTimes) {
    const auto packed = packedClassOf(wanted.size, wanted.alignment);
    const auto guarded =
        wanted.alignment <= rankdbg_heap.pageSize ? guardedClassOf(wanted.size) : std::nullopt;
    // Even without guard pages, a block too large for packing is a mapping of its own.
    const char* refusal = !guarded || (packed && rankdbg_heap.guard == heap::Guard::None)
                              ? ""
                              : refusalOfGuard(wanted.size, origin, runTimes);
    if (refusal == nullptr) {
        // A block that grows in small steps would be copied at each.
        const bool copies = wanted.copied > 0;
        if (const auto warm = copies ? std::nullopt : takeWarmBlock(wanted.size)) {
            return {warm};
        }
        if (takeTime(wanted.size + wanted.copied, origin) || (!packed && !copies)) {
            if (const auto block = takeSlot(*guarded)) {
                countMapping(1);
                return {block, true};
            }
        }
        refusal = limitOfHaste;
    }
    const auto block = packed ? takeSlot(*packed) : std::nullopt;
    return {block, false,
            block
                ? refusal
                : "Some large blocks are not checked, and `heap` does not count them: they are too many, are "
                  "resized too often, or have an alignment above a page."};
}

void countBlock(Block block, int change) {
    const auto& slot = block.slot();
    auto& origin = originAt(slot.allocatedBy);
    const auto bytes = change * static_cast<std::int64_t>(slot.size);
    origin.bytes += bytes;
    origin.blocks += change;
    rankdbg_heap.bytes += bytes;
    rankdbg_heap.blocks += change;
    rankdbg_heap.peak = std::max(rankdbg_heap.peak, rankdbg_heap.bytes);
    if (block.position.isGuarded()) {
        countGuarded(slot.size, origin, change);
    }
}

void prepareMemory(const heap::Layout& layout, const Wanted& wanted, bool fresh) {
    fillEdges(layout);
    if (wanted.zeroed && !fresh) {
        std::memset(pointerTo(layout.block), 0, wanted.size);
    } else if (!wanted.zeroed && wanted.size <= mostFilled) {
        fill(layout.block + wanted.copied, layout.end, heap::unsetPattern);
    } else if (!wanted.zeroed) {
        tellLimit(
            "A block of over 256 MB is not filled with NaNs, so the use of its unset values is not caught.");
    }
}

} // namespace

void lockHeap() {
    while (heapLocked.exchange(true, std::memory_order_acquire)) {
        ::sched_yield();
    }
}

void unlockHeap() {
    heapLocked.store(false, std::memory_order_release);
}

void* allocateBlock(const Wanted& wanted, const CallerFrame& caller) {
    heap::Callers callers;
    const auto asker = rankdbg_heap.active ? findCallers(caller, callers) : Asker::Foreign;
    if (asker == Asker::Foreign) {
        return nullptr;
    }
    checkSize(wanted.size, caller);
    if (!guardedClassOf(wanted.size)) {
        return nullptr;
    }
    lockHeap();
    const auto number = originOf(callers);
    auto& origin = originAt(number);
    origin.allocations += origin.allocations < UINT32_MAX ? 1 : 0;
    const auto [block, unmapped, limit] = placeBlock(wanted, origin, asker == Asker::RunTime);
    if (block) {
        block->slot() =
            heap::Slot{.size = wanted.size & heap::sizeMask,
                       .alignmentBits = static_cast<unsigned>(std::countr_zero(wanted.alignment)) & 31U,
                       .use = Use::Never,
                       .family = wanted.family,
                       .runTimes = asker == Asker::RunTime,
                       .allocatedBy = number & heap::originMask};
        countBlock(*block, 1);
    }
    unlockHeap();
    tellLimit(number == 0
                  ? "Past 131,072 different stacks, blocks no longer name the line that allocated them."
                  : limit);
    if (!block) {
        return nullptr;
    }
    const auto layout = block->layout();
    if (unmapped && !mapPages(layout.from, layout.to, !wanted.zeroed && wanted.size <= mostFilled)) {
        lockHeap();
        countBlock(*block, -1);
        countMapping(-1);
        returnSlot(*block);
        unlockHeap();
        return nullptr;
    }
    prepareMemory(layout, wanted, unmapped);
    block->slot().use = Use::Live; // only now may another thread or the agent look at it
    return pointerTo(layout.block);
}

std::optional<Block> blockToFree(Word address, heap::Family family, const CallerFrame& caller) {
    const auto block = blockAround(address);
    if (!block || block->slot().use != Use::Live || block->layout().block != address) {
        reportBadFree(address, block, family, caller);
        return std::nullopt;
    }
    if (block->slot().family != family) {
        reportWrongFamily(*block, family, caller);
    }
    if (const auto change = block->slot().damaged ? std::nullopt : changeInEdges(block->layout())) {
        block->slot().damaged = true;
        reportBrokenEdge(*block, *change, &caller);
    }
    return block;
}

void freeBlock(Block block, const CallerFrame& caller) {
    auto& slot = block.slot();
    if (slot.watched) {
        onWatchedFree({block.layout().block, slot.size}, caller.address);
    }
    heap::Callers callers;
    findCallers(caller, callers);
    lockHeap();
    const bool first = slot.use == Use::Live; // another thread may be freeing it too
    if (first) {
        slot.use = Use::Freed;
        slot.freedBy = originOf(callers) & heap::originMask;
        countBlock(block, -1);
    }
    unlockHeap();
    first ? holdBack(block) : reportBadFree(block.layout().block, block, slot.family, caller);
}

bool resizeInPlace(Block block, std::size_t size) {
    auto& slot = block.slot();
    const auto old = block.layout();
    if (block.position.isGuarded() || slot.watched ||
        packedClassOf(size, std::size_t{1} << slot.alignmentBits) != block.position.sizeClass) {
        return false;
    }
    lockHeap();
    countBlock(block, -1);
    slot.size = size & heap::sizeMask;
    countBlock(block, 1);
    unlockHeap();
    const auto layout = block.layout();
    fill(std::min(old.end, layout.end), layout.end, heap::unsetPattern);
    fillEdges(layout);
    return true;
}

void checkAllBlocks() {
    for (int sizeClass = 0; sizeClass < heap::classes; ++sizeClass) {
        for (std::uint32_t index = 0; index < rankdbg_heap.used[static_cast<std::size_t>(sizeClass)];
             ++index) {
            const Block block{{sizeClass, index}};
            lockHeap(); // or another thread could unmap it
            const auto& slot = block.slot();
            const auto change =
                slot.use == Use::Live && !slot.damaged ? changeInEdges(block.layout()) : std::nullopt;
            unlockHeap();
            if (change) {
                block.slot().damaged = true;
                reportBrokenEdge(block, *change, nullptr);
            }
        }
    }
    releaseHeldBlocks();
}

} // namespace rankdbg::check
