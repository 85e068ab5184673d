#include "checks/memory/rations.hpp"

#include <chrono>
#include <cstdio>
#include <utility>

namespace rankdbg::check {
namespace {

// Below this size the rest of a block's last page is much waste.
constexpr std::size_t smallBlock = 16 * 1024;

long mostMappings = 0;
long mappingsInUse = 0;
std::int64_t wastedBytes = 0;

std::int64_t wasteOf(std::size_t size) {
    return static_cast<std::int64_t>(heap::roundUp(std::max<std::size_t>(size, 1), rankdbg_heap.pageSize) -
                                     size);
}

} // namespace

void beginRations() {
    long allowed = 65530;
    if (FILE* file = std::fopen("/proc/sys/vm/max_map_count", "re")) {
        std::array<char, 32> text{};
        allowed = std::fgets(text.data(), text.size(), file) != nullptr
                      ? std::strtol(text.data(), nullptr, 10)
                      : allowed;
        (void)std::fclose(file);
    }
    mostMappings = allowed / 4 * 3; // MPI and the program need some too
}

const char* refusalOfGuard(std::size_t size, const heap::Origin& origin, bool runTimes) {
    const bool small = size < smallBlock;
    if (small && runTimes) {
        return "";
    }
    // A stack that has many small blocks leaves half of the room to the others.
    constexpr std::uint32_t few = 64;
    const bool greedy = small && origin.smallGuarded >= few;
    const long quarters = greedy ? 2 : packedClassOf(size, 2 * heap::edge) ? 3 : 4;
    if (mappingsInUse >= mostMappings / 4 * quarters) {
        return "Mappings run short (vm.max_map_count), so only the larger blocks get guard pages. An overrun "
               "of another shows only when it is freed, and only if it writes.";
    }
    constexpr std::int64_t leastAllowance = 16 << 20;
    if (small && wastedBytes + wasteOf(size) > (leastAllowance + rankdbg_heap.bytes / 8) / (greedy ? 2 : 1)) {
        return "To save memory, not every block below 16 kB gets a guard page. An overrun of such a block "
               "shows "
               "only when it is freed, and only if it writes.";
    }
    return nullptr;
}

void countMapping(int change) {
    mappingsInUse += change;
}

void countGuarded(std::size_t size, heap::Origin& origin, int change) {
    if (size < smallBlock) {
        wastedBytes += change * wasteOf(size);
        origin.smallGuarded += static_cast<std::uint32_t>(change);
    }
}

bool takeTime(std::size_t size, const heap::Origin& origin) {
    using namespace std::chrono;
    constexpr std::uint32_t firstFew = 16;
    constexpr nanoseconds mostSaved = milliseconds(200);
    constexpr int shareOfTime = 10;
    static nanoseconds credit = mostSaved;
    static auto refilledAt = steady_clock::now();
    if (origin.allocations <= firstFew) {
        return true;
    }
    const auto now = steady_clock::now();
    credit = std::min(mostSaved, credit + (now - std::exchange(refilledAt, now)) / shareOfTime);
    if (credit < nanoseconds(0)) {
        return false;
    }
    credit -= microseconds(3) + nanoseconds(size / 8); // an estimate: page faults bound it
    return true;
}

} // namespace rankdbg::check
