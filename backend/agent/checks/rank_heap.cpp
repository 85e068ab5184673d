#include "agent/checks/rank_heap.hpp"

#include "agent/control/debugged_rank.hpp"
#include "agent/mpi/site_places.hpp"
#include "base/text.hpp"
#include "symbols/call_lines.hpp"

#include <fmt/core.h>

namespace rankdbg::agent {
namespace {

std::string atPlace(const Place& place) {
    return place.line ? fmt::format("in {} at {}:{}", place.function.value_or("??"), place.file.value_or(""),
                                    *place.line)
           : place.function ? "in " + *place.function
                            : "in " + place.library.value_or("an unknown place");
}

// Keeps those that hold most, and those that have grown most.
void keepLargest(HeapUse& use) {
    constexpr std::ptrdiff_t most = 50;
    auto& lines = use.lines;
    std::ranges::stable_sort(lines, std::greater(), &HeapLine::bytes);
    if (std::ssize(lines) > 2 * most) {
        std::ranges::stable_sort(lines.begin() + most, lines.end(), std::greater(), &HeapLine::growth);
        lines.resize(2 * most);
        use.cut = true;
    }
}

} // namespace

heap::State RankHeap::state(symbols::Memory& memory) {
    stateAt_ = stateAt_ ? stateAt_ : rank_.program().addressOfSymbol(heap::stateSymbol, check::libraryPrefix);
    const auto state = stateAt_ ? memory.load<heap::State>(*stateAt_) : heap::State();
    if (!state.active) {
        symbols::raise({"Its heap is not checked. `findings` may say why.", ErrorKind::Unavailable});
    }
    return state;
}

bool RankHeap::claimsFault(symbols::Memory& memory, heap::Address address) {
    const auto position =
        heap::isInRegions(address) ? heap::positionOf(state(memory), address) : std::nullopt;
    return position && position->isGuarded();
}

const std::optional<Place>& RankHeap::usersPlaceAt(heap::Address returnAddress) {
    if (!places_.contains(returnAddress)) {
        const auto lines = isRunTime(rank_.libraries().at(returnAddress).value_or(""))
                               ? std::vector<symbols::CallLine>()
                               : symbols::callLinesAt(rank_.program(), returnAddress - 1);
        const auto own =
            std::ranges::find_if(lines, [](const auto& line) { return !isLibraryHeader(line.path); });
        auto place =
            own != lines.end() ? std::optional(waitFor(placeOfSite(rank_, returnAddress))) : std::nullopt;
        if (place && lines.size() > 1) {
            place = {.function = own->inlined.empty() ? place->function : own->inlined,
                     .file = std::string(baseName(own->path)),
                     .line = own->line,
                     .path = own->path};
        }
        places_[returnAddress] = place;
    }
    return places_[returnAddress];
}

Place RankHeap::placeAmong(const heap::Callers& callers) {
    heap::Address unnamed = 0;
    for (const auto address : callers) {
        if (address == 0) {
            break;
        }
        if (const auto& place = usersPlaceAt(address)) {
            return *place;
        }
        unnamed = unnamed == 0 && !isRunTime(rank_.libraries().at(address).value_or("")) ? address : unnamed;
    }
    return waitFor(placeOfSite(rank_, unnamed));
}

Place RankHeap::placeOfCallers(symbols::Memory& memory, heap::Address callers) {
    return placeAmong(memory.load<heap::Callers>(callers));
}

Place RankHeap::placeOfOrigin(symbols::Memory& memory, std::uint64_t origin) {
    return placeOfCallers(memory, heap::originsAt + origin * sizeof(heap::Origin));
}

HeapUse RankHeap::use(symbols::Memory& memory) {
    const auto now = state(memory);
    std::map<Place, HeapLine> lines;
    for (const auto& origin :
         loadArray<heap::Origin>(memory, heap::originsAt, std::min(now.origins, heap::originMask + 1))) {
        if (origin.blocks > 0) {
            auto& line = lines[placeAmong(origin.callers)];
            line.bytes += origin.bytes;
            line.blocks += origin.blocks;
        }
    }
    HeapUse use{now.bytes, now.blocks, now.peak};
    const auto before = std::exchange(bytesBefore_, std::map<Place, std::int64_t>());
    for (const auto& [place, bytes] : before.value_or(std::map<Place, std::int64_t>())) {
        lines[place].growth = -bytes;
    }
    use.growth = before ? std::optional<std::int64_t>(0) : std::nullopt;
    for (auto& [place, line] : lines) {
        line.place = place;
        if (use.growth) {
            line.growth = line.growth.value_or(0) + line.bytes;
            *use.growth += *line.growth;
        }
        if (line.blocks > 0) {
            bytesBefore_->emplace(place, line.bytes);
        }
        use.lines.push_back(line);
    }
    keepLargest(use);
    return use;
}

std::string RankHeap::describeBlock(symbols::Memory& memory, heap::Address address) {
    const auto now = state(memory);
    const auto position = heap::positionOf(now, address);
    const auto slot = position ? memory.load<heap::Slot>(position->entry()) : heap::Slot();
    if (!position || slot.use == heap::Use::Never) {
        return address == 0                    ? "It is a null pointer."
               : address == heap::unsetPattern ? "It is a value that was never set."
                                               : "It is in no block of the program's heap.";
    }
    const auto layout = heap::layoutOf(now, *position, slot);
    const auto bytes = [](heap::Address from, heap::Address to) {
        return withCommas(static_cast<std::int64_t>(to - from));
    };
    const bool freed = slot.use == heap::Use::Freed;
    return fmt::format("{} a {}block of {} bytes, allocated {}{}.",
                       address == layout.block  ? "The start of"
                       : address < layout.block ? bytes(address, layout.block) + " bytes before"
                       : address < layout.end   ? "Byte " + bytes(layout.block, address) + " of"
                                                : bytes(layout.end, address) + " bytes past",
                       freed ? "freed " : "", bytes(layout.block, layout.end),
                       atPlace(placeOfOrigin(memory, slot.allocatedBy)),
                       freed ? " and freed " + atPlace(placeOfOrigin(memory, slot.freedBy)) : "");
}

} // namespace rankdbg::agent
