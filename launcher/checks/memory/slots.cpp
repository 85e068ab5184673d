#include "checks/memory/slots.hpp"

#include "rank_abi/mpi_records.hpp"

#include <bit>
#include <cerrno>
#include <sys/mman.h>

extern "C" {
// NOLINTNEXTLINE(readability-identifier-naming)
[[gnu::visibility("default"), gnu::used]] rankdbg::heap::State rankdbg_heap{};
}

namespace rankdbg::check {
namespace {

// Memory that is mapped as far as it has been needed.
struct Growing {
    Word size = 0;

    bool reach(Word start, Word end) {
        constexpr Word step = 256 * 1024;
        if (const Word wanted = heap::roundUp(end - start, step); wanted > size) {
            if (!mapPages(start + size, start + wanted)) {
                return false;
            }
            size = wanted;
        }
        return true;
    }
};

struct SizeClass {
    Growing table;
    Growing region;
    std::uint32_t firstFree = 0;
    std::uint32_t lastFree = 0;
    std::uint32_t freeCount = 0;
};
std::array<SizeClass, heap::classes> sizeClasses;

Growing originTable;
std::array<std::uint32_t, 1U << 15U> originsByHash{};

} // namespace

bool mapPages(Word from, Word to, bool populated) {
    constexpr int noReplace = 0x100000; // a kernel before 4.17 ignores it, and takes the address as a hint
    const int before = errno;
    void* pages = ::mmap(pointerTo(from), to - from, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | noReplace | (populated ? MAP_POPULATE : 0), -1, 0);
    if (pages != MAP_FAILED && pages != pointerTo(from)) {
        ::munmap(pages, to - from);
    }
    errno = before;
    return pages == pointerTo(from);
}

bool isMapped(Word address) {
    const int before = errno;
    unsigned char resident = 0;
    const bool mapped =
        ::mincore(pointerTo(address & ~(rankdbg_heap.pageSize - 1)), 1, &resident) == 0 || errno != ENOMEM;
    errno = before;
    return mapped;
}

bool beginSlots() {
    rankdbg_heap.origins = 1;
    return originTable.reach(heap::originsAt, heap::originsAt + sizeof(heap::Origin));
}

std::uint32_t originOf(const heap::Callers& callers) {
    std::uint64_t hash = 0;
    for (const auto address : callers) {
        hash = std::rotl(hash, 7) + address;
    }
    auto& first = originsByHash[mpi::mix(hash, 0) % originsByHash.size()];
    for (auto number = first; number != 0; number = originAt(number).next) {
        if (originAt(number).callers == callers) {
            return number;
        }
    }
    const auto number = rankdbg_heap.origins;
    if (number == 1U << heap::originBits ||
        !originTable.reach(heap::originsAt, reinterpret_cast<Word>(&originAt(number + 1)))) {
        return 0;
    }
    originAt(number) = {.callers = callers, .next = first};
    ++rankdbg_heap.origins;
    return first = number;
}

std::optional<int> packedClassOf(std::size_t size, std::size_t alignment) {
    constexpr auto largest = heap::strideOf(heap::packedClasses - 1);
    const auto needed = std::min(size, largest) + std::min(alignment, largest);
    if (needed <= heap::strideOf(heap::fineClasses - 1)) {
        return static_cast<int>((std::max<std::size_t>(needed, 32) - 17) / 16);
    }
    const auto doublings = static_cast<int>(std::bit_width(needed - 1)) - 9;
    const int sizeClass =
        heap::fineClasses + 4 * doublings + static_cast<int>(((needed - 1) >> (doublings + 6)) - 4);
    return sizeClass < heap::packedClasses ? std::optional(sizeClass) : std::nullopt;
}

std::optional<int> guardedClassOf(std::size_t size) {
    for (int sizeClass = heap::packedClasses; sizeClass < heap::classes; ++sizeClass) {
        if (const auto stride = heap::strideOf(sizeClass);
            size <= stride / 2 && rankdbg_heap.pageSize <= stride / 4) {
            return sizeClass;
        }
    }
    return std::nullopt;
}

std::optional<Block> takeSlot(int sizeClass) {
    constexpr std::uint32_t guardedHeldBack = 65536;
    auto& slots = sizeClasses[static_cast<std::size_t>(sizeClass)];
    auto& used = rankdbg_heap.used[static_cast<std::size_t>(sizeClass)];
    const heap::Position fresh{sizeClass, used};
    const heap::Position after{sizeClass, used + 1};
    const bool full =
        after.index >> heap::indexBits != 0 || (after.start() - after.region()) >> heap::regionBits != 0;
    if (slots.freeCount > (fresh.isGuarded() && !full ? guardedHeldBack : 0)) {
        const Block block{{sizeClass, slots.firstFree}};
        slots.firstFree = block.slot().next;
        --slots.freeCount;
        return block;
    }
    if (full || !slots.table.reach(heap::Position{sizeClass}.entry(), after.entry()) ||
        (!fresh.isGuarded() && !slots.region.reach(fresh.region(), after.start()))) {
        return std::nullopt;
    }
    ++used;
    return Block{fresh};
}

void returnSlot(Block block) {
    const auto [sizeClass, index] = block.position;
    auto& slots = sizeClasses[static_cast<std::size_t>(sizeClass)];
    if (slots.freeCount++ == 0) {
        slots.firstFree = index;
    } else {
        Block{{sizeClass, slots.lastFree}}.slot().next = index & heap::indexMask;
    }
    slots.lastFree = index;
}

} // namespace rankdbg::check
