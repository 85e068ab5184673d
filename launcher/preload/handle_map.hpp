#pragma once

#include <array>
#include <cstdint>

namespace rankdbg::preload {

// Sixteen well-mixed bits for the price of one multiplication.
constexpr std::size_t scatter(std::uint64_t key) {
    return key * 0x9e3779b97f4a7c15U >> 48U;
}

// Maps MPI's handles to rows of a table, without allocating. The map is empty when zeroed, and must never be
// more than half full.
template <std::size_t Size>
class HandleMap {
public:
    // Gives -1 if the handle is absent.
    [[nodiscard]] int find(std::uintptr_t handle) const { return slots_[slotOf(handle)].rowPlusOne - 1; }

    void set(std::uintptr_t handle, int row) { slots_[slotOf(handle)] = {handle, row + 1}; }

    // Later entries move up, so that no search ends early at the hole.
    void erase(std::uintptr_t handle) {
        auto hole = slotOf(handle);
        for (auto at = (hole + 1) % Size; slots_[at].rowPlusOne != 0; at = (at + 1) % Size) {
            if ((at - home(slots_[at].handle)) % Size >= (at - hole) % Size) {
                slots_[hole] = slots_[at];
                hole = at;
            }
        }
        slots_[hole] = {};
    }

private:
    static_assert((Size & (Size - 1)) == 0);
    struct Slot {
        std::uintptr_t handle;
        int rowPlusOne;
    };

    static std::size_t home(std::uintptr_t handle) { return scatter(handle) % Size; }

    [[nodiscard]] std::size_t slotOf(std::uintptr_t handle) const {
        auto at = home(handle);
        while (slots_[at].rowPlusOne != 0 && slots_[at].handle != handle) {
            at = (at + 1) % Size;
        }
        return at;
    }

    std::array<Slot, Size> slots_;
};

} // namespace rankdbg::preload
