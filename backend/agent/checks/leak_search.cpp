#include "agent/checks/leak_search.hpp"

#include "io/process_facts.hpp"
#include "symbols/call_lines.hpp"

#include <fmt/core.h>
#include <fstream>

namespace rankdbg::agent {
namespace {

using heap::Address;

class LeakSearch {
public:
    LeakSearch(const heap::State& state, symbols::Memory& memory, int pid)
        : state_(state), memory_(memory), pageMap_(fmt::format("/proc/{}/pagemap", pid), std::ios::binary) {
        for (int sizeClass = 0; sizeClass < heap::classes; ++sizeClass) {
            const auto used = state.used.at(static_cast<std::size_t>(sizeClass));
            slots_.push_back(used == 0
                                 ? std::vector<heap::Slot>()
                                 : loadArray<heap::Slot>(memory, heap::Position{sizeClass}.entry(), used));
            unreached_ += std::ranges::count_if(
                slots_.back(), [](const heap::Slot& slot) { return slot.use == heap::Use::Live; });
        }
    }

    // A block that is reached no longer counts as live in our copy.
    void reach(Address word) {
        const auto position = heap::positionOf(state_, word);
        if (auto* slot = position ? &slotAt(*position) : nullptr;
            slot != nullptr && slot->use == heap::Use::Live) {
            slot->use = heap::Use::Never;
            --unreached_;
            const bool large = slot->size > piece;
            (large ? large_ : small_).push_back(*position);
        }
    }

    // Pages that were never touched hold nothing, and libraries reserve many.
    void searchRoots(Address from, Address to) {
        constexpr std::uint64_t presentOrSwapped = std::uint64_t{3} << 62U;
        constexpr Address stretch = 256 * piece;
        const auto size = state_.pageSize;
        for (Address start = from / size * size; start < to && unreached_ > 0; start += stretch) {
            std::vector<std::uint64_t> pages((std::min(to, start + stretch) - start) / size,
                                             presentOrSwapped);
            pageMap_.seekg(static_cast<std::streamoff>(start / size * sizeof(std::uint64_t)));
            pageMap_.read(reinterpret_cast<char*>(pages.data()), std::ssize(pages) * 8);
            const auto used = [](std::uint64_t page) { return (page & presentOrSwapped) != 0; };
            const auto addressOf = [&](auto page) {
                return start + static_cast<Address>(page - pages.begin()) * size;
            };
            for (auto first = std::ranges::find_if(pages, used); first != pages.end();) {
                const auto last = std::find_if_not(first, pages.end(), used);
                // Another thread may have unmapped it since.
                (void)symbols::attempt([&] { search(std::max(from, addressOf(first)), addressOf(last)); });
                first = std::find_if(last, pages.end(), used);
            }
        }
    }

    // Large blocks mostly hold numbers, so they come last, and are not read at all if nothing is left to
    // find.
    void searchBlocks() {
        while (unreached_ > 0 && !(small_.empty() && large_.empty())) {
            const auto batch = std::exchange(small_.empty() ? large_ : small_, {});
            for (const auto position : batch) {
                const auto layout = heap::layoutOf(state_, position, slotAt(position));
                (void)symbols::attempt([&] { search(layout.block, layout.end); });
            }
        }
    }

    [[nodiscard]] const std::vector<std::vector<heap::Slot>>& slots() const { return slots_; }

private:
    static constexpr Address piece = 1U << 20U;

    heap::Slot& slotAt(heap::Position position) {
        return slots_[static_cast<std::size_t>(position.sizeClass)][position.index];
    }

    void search(Address from, Address to) {
        for (from = heap::roundUp(from, sizeof(Address)); from + sizeof(Address) <= to && unreached_ > 0;
             from += piece) {
            for (const auto word :
                 loadArray<Address>(memory_, from, std::min(to - from, piece) / sizeof(Address))) {
                if (heap::isInRegions(word)) {
                    reach(word);
                }
            }
        }
    }

    heap::State state_;
    symbols::Memory& memory_;
    std::ifstream pageMap_;
    std::vector<std::vector<heap::Slot>> slots_;
    std::int64_t unreached_ = 0;
    std::vector<heap::Position> small_; // reached, and still to be searched
    std::vector<heap::Position> large_;
};

bool mayHoldPointers(const io::Region& region) {
    const bool device = region.name.starts_with("/dev/") && !region.name.starts_with("/dev/zero");
    return region.rights.starts_with("rw") && region.rights.ends_with('p') && !device &&
           (region.to <= heap::regionsAt || region.from >= heap::arenaEnd);
}

ThreadRoots rootsInFrame(const Inspection& at, int frame, bool withScratch) {
    ThreadRoots roots{at.number("$sp", frame)};
#if defined(__x86_64__)
    std::vector<std::string> names = {"$rbx", "$rbp", "$r12", "$r13", "$r14", "$r15"};
    if (withScratch) {
        names.insert(names.end(), {"$rax", "$rcx", "$rdx", "$rsi", "$rdi", "$r8", "$r9", "$r10", "$r11"});
    }
    // Only a function that calls none has variables below the stack pointer. It keeps no alignment, or no
    // frame.
    constexpr Address redZone = 128;
    roots.stack -= frame == 0 && (roots.stack % 16 != 0 || roots.stack == at.number("$rbp")) ? redZone : 0;
#else
    std::vector<std::string> names;
    for (int number = withScratch ? 0 : 12; number < 32; ++number) {
        names.insert(names.end(), {fmt::format("$x{}", number), fmt::format("$r{}", number)});
    }
    roots.stack -= 512; // the most that any processor's code keeps below the stack pointer
#endif
    for (const auto& name : names) {
        roots.registers.push_back(symbols::attempt([&] { return at.number(name, frame); }).value_or(0));
    }
    return roots;
}

} // namespace

ThreadRoots rootsOfThread(const Inspection& at, bool atLineStart) {
    return rootsInFrame(at, 0,
                        !atLineStart || at.stack.points().empty() ||
                            !symbols::isUnoptimisedAt(at.program, at.stack.points().front().address));
}

ThreadRoots rootsAtEnd(const Inspection& at) {
    const auto& points = at.stack.points();
    const auto exit = std::ranges::find_if(
        points, [](const mi::CodePoint& point) { return point.place.function == "exit"; });
    return rootsInFrame(at,
                        points.end() - exit > 1 ? static_cast<int>(exit - points.begin()) + 1
                                                : at.stack.gdbFrame(at.stack.userLevel().value_or(0)),
                        false);
}

HeapUse findLeaks(RankHeap& heap, symbols::Memory& memory, int pid, const std::vector<ThreadRoots>& threads) {
    LeakSearch search(heap.state(memory), memory, pid);
    for (const auto& thread : threads) {
        std::ranges::for_each(thread.registers, [&](Address word) { search.reach(word); });
    }
    const auto regions = io::regionsOf(pid);
    if (regions.empty()) {
        symbols::raise({"The list of its mappings cannot be read.", ErrorKind::Unavailable});
    }
    for (auto region = regions.begin(); region != regions.end(); ++region) {
        // A coroutine's stack is no mapping of its own, and has live memory below it.
        const bool isStack = region->name == "[stack]" ||
                             (region != regions.begin() && std::prev(region)->rights.starts_with("---"));
        const auto owner = std::ranges::find_if(threads, [&](const ThreadRoots& thread) {
            return isStack && region->from <= thread.stack && thread.stack < region->to;
        });
        if (mayHoldPointers(*region)) {
            search.searchRoots(owner != threads.end() ? owner->stack : region->from, region->to);
        }
    }
    search.searchBlocks();

    std::map<std::uint64_t, HeapLine> byOrigin;
    for (const auto& slots : search.slots()) {
        for (const auto& slot : slots) {
            if (slot.use == heap::Use::Live && !slot.runTimes) {
                auto& line = byOrigin[slot.allocatedBy];
                line.bytes += static_cast<std::int64_t>(slot.size);
                ++line.blocks;
            }
        }
    }
    std::map<Place, HeapLine> byPlace;
    for (const auto& [origin, lost] : byOrigin) {
        const auto place = heap.placeOfOrigin(memory, origin);
        auto& line = byPlace[place];
        line = {place, line.bytes + lost.bytes, line.blocks + lost.blocks};
    }
    HeapUse leaks;
    std::ranges::transform(byPlace, std::back_inserter(leaks.lines),
                           [](const auto& entry) { return entry.second; });
    std::ranges::stable_sort(leaks.lines, std::greater(), &HeapLine::bytes);
    return leaks;
}

} // namespace rankdbg::agent
