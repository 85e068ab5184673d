// Reads the heap of --check-memory out of one rank. All of it must be used on a fiber.
#pragma once

#include "api/heap.hpp"
#include "rank_abi/heap_records.hpp"
#include "symbols/machine.hpp"

#include <map>

namespace rankdbg::agent {

class DebuggedRank;

class RankHeap {
public:
    explicit RankHeap(DebuggedRank& rank) : rank_(rank) {}

    // It fails unless the heap is checked.
    heap::State state(symbols::Memory& memory);
    // Whether the rank's own handler is going to report a fault at this address.
    bool claimsFault(symbols::Memory& memory, heap::Address address);
    // The user's innermost line among the callers at this address.
    Place placeOfCallers(symbols::Memory& memory, heap::Address callers);
    Place placeOfOrigin(symbols::Memory& memory, std::uint64_t origin);

    // With the growth since the last time.
    HeapUse use(symbols::Memory& memory);
    std::string describeBlock(symbols::Memory& memory, heap::Address address);

private:
    Place placeAmong(const heap::Callers& callers);
    const std::optional<Place>& usersPlaceAt(heap::Address returnAddress);

    DebuggedRank& rank_;
    std::optional<heap::Address> stateAt_;
    std::map<heap::Address, std::optional<Place>> places_;
    std::optional<std::map<Place, std::int64_t>> bytesBefore_;
};

template <class T>
std::vector<T> loadArray(symbols::Memory& memory, heap::Address address, std::size_t count) {
    std::vector<T> all(count);
    memory.read(address, {reinterpret_cast<char*>(all.data()), count * sizeof(T)});
    return all;
}

} // namespace rankdbg::agent
