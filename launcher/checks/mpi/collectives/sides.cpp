#include "checks/mpi/collectives/sides.hpp"

namespace rankdbg::check {
namespace {

// Blocks that lie end to end count as one, so an ordinary Alltoallv has a single region.
void addBlock(std::vector<Region>& regions, const Region& block) {
    Region* last = regions.empty() ? nullptr : &regions.back();
    if (last != nullptr && last->type == block.type &&
        last->address + static_cast<Word>(last->count * last->type->extent) == block.address) {
        last->count += block.count;
    } else if (block.bytes() > 0) {
        regions.push_back(block);
    }
}

void checkBlocksApart(Call& call, std::vector<Region> regions) {
    std::ranges::sort(regions, {}, &Region::from);
    for (std::size_t index = 1; index < regions.size() && !call.invalid; ++index) {
        if (overlap(regions[index - 1], regions[index])) {
            call.error(Kind::BufferOverlap, [&] {
                return format("%s receives two blocks into the same memory. Check its displacements.",
                              call.name());
            });
            return;
        }
    }
}

// All the blocks as one, from the start of the buffer, where that stays within what the program has named.
void checkBlocksMemory(Call& call, Word buffer, const std::vector<Region>& regions, bool kept) {
    if (regions.empty()) {
        return;
    }
    Region last = *std::ranges::max_element(regions, {}, &Region::to);
    const auto offset = static_cast<std::int64_t>(last.address - buffer);
    const bool inElements =
        !formOfCollective(call.id).hasTypeArrays() && last.type->extent > 0 && offset >= 0;
    if (inElements && buffer != 0) {
        last.count += offset / last.type->extent;
        last.address = buffer;
    }
    checkMemory(call, last, kept);
}

} // namespace

SideInUse useSide(Call& call, const Side& side, bool written, int blocks, const std::vector<int>& peers,
                  bool listed) {
    const auto& form = formOfCollective(call.id);
    const bool kept = call.spec().made >= 0;
    const Word buffer = call.word(side.buffer);
    SideInUse used;
    if (side.displacements < 0) {
        auto region = describeRegion(call, buffer, call.count(side.count), call.handle(side.type), written);
        if (!region) {
            return used;
        }
        used = {.block = region->amount(), .type = region->type};
        for (std::size_t index = 0; listed && index < peers.size(); ++index) {
            used.edges.push_back({peers[index], *used.block});
        }
        // The block of a neighbour that does not exist is not touched, and need not be there.
        const auto step = static_cast<Word>(region->count * region->type->extent);
        for (std::size_t index = 0; form.isNeighborly() && index < peers.size(); ++index) {
            if (peers[index] != library.abi.procNull &&
                (side.blocks == Blocks::Each || used.regions.empty())) {
                addBlock(used.regions, {buffer + (side.blocks == Blocks::Each ? index * step : 0),
                                        region->count, region->type, written});
            }
        }
        if (!form.isNeighborly()) {
            region->count *= side.blocks == Blocks::Each ? blocks : 1;
            addBlock(used.regions, *region);
        }
    } else if (!peers.empty() && call.require(side.count, "the counts") &&
               call.require(side.displacements, "the displacements") &&
               (!form.hasTypeArrays() || call.require(side.type, "the datatypes"))) {
        const bool wide = call.large || (form.hasTypeArrays() && form.isNeighborly());
        for (std::int64_t index = 0; index < std::ssize(peers) && !call.invalid; ++index) {
            const int peer = peers[static_cast<std::size_t>(index)];
            const Word type =
                form.hasTypeArrays() ? handleAt(call.pointer(side.type), index) : call.handle(side.type);
            auto region = peer != library.abi.procNull
                              ? describeRegion(call, buffer, call.countIn(side.count, index), type, written)
                              : std::nullopt;
            if (region) {
                const auto offset = wide ? call.pointer<std::int64_t>(side.displacements)[index]
                                         : call.pointer<int>(side.displacements)[index];
                region->address +=
                    static_cast<Word>(offset * (form.hasTypeArrays() ? 1 : region->type->extent));
                used.edges.push_back({peer, region->amount()});
                addBlock(used.regions, *region);
            }
        }
    }
    std::erase_if(used.edges, [](const Edge& edge) { return edge.peer == library.abi.procNull; });
    if (written && used.regions.size() > 1) {
        checkBlocksApart(call, used.regions);
    }
    checkBlocksMemory(call, buffer, used.regions, kept);
    return used;
}

} // namespace rankdbg::check
