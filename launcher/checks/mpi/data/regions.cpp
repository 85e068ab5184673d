#include "checks/mpi/data/regions.hpp"

#include "checks/mpi/handles.hpp"
#include "checks/mpi/heap_blocks.hpp"
#include "preload/handle_map.hpp"
#include "rank_abi/mpi_records.hpp"

#include <cstring>

namespace rankdbg::check {
namespace {

constexpr std::size_t mostRuns = 1U << 20U;

std::string useOf(const Call& call, const Region& region) {
    if (!region.type->derived && region.type->handle == library.byte) {
        return format("%s is given a buffer for %ld bytes", call.name(), region.bytes());
    }
    return format("%s %s %s", call.name(), region.written ? "writes" : "reads",
                  describe(region.amount()).c_str());
}

// True if the block is too small.
bool checkBlock(const Call& call, const Region& region, const std::optional<HeapBlock>& block) {
    const Word end = block ? block->address + block->size : 0;
    // A datatype that leaves the block with its first element may be meant to.
    if (!block || region.to() <= end ||
        (region.type->roams && Region{region.address, 1, region.type}.to() > end)) {
        return false;
    }
    call.error(Kind::BufferSize, [&] {
        return format("%s, which span %lu bytes, but the buffer's heap block has only %lu from there on.",
                      useOf(call, region).c_str(), region.to() - region.address, end - region.address);
    });
    return true;
}

// Asking the agent takes milliseconds, so a site asks only about its first few different buffers.
bool isWorthAsking(Site& site, const Region& region) {
    constexpr int mostQuestions = 4;
    if (site.buffersAsked == mostQuestions) {
        return false;
    }
    const auto hash = mpi::mix(mpi::mix(region.address, region.to()), region.type->name);
    const auto bits = std::uint64_t{1} << (hash % 64) | std::uint64_t{1} << (hash / 64 % 64) |
                      std::uint64_t{1} << (hash / 4096 % 64);
    const bool fresh = (std::exchange(site.buffersSeen, site.buffersSeen | bits) & bits) != bits;
    site.buffersAsked += fresh ? 1 : 0;
    return fresh;
}

void checkWrittenOnce(Call& call, const Region& region) {
    constexpr std::int64_t largest = 1 << 20;
    const auto runs =
        region.type->derived && region.type->trueExtent <= largest ? region.runs(largest) : std::nullopt;
    std::int64_t bytes = 0;
    for (const auto& run : runs.value_or(std::vector<Run>())) {
        bytes += run.to - run.from;
    }
    if (runs && bytes < region.bytes()) {
        call.error(Kind::BufferOverlap, [&] {
            return useOf(call, region) + ", in which entries overlap. Such a datatype is only for sending.";
        });
    }
}

bool runsMeet(const std::vector<Run>& one, const std::vector<Run>& other) {
    for (auto a = one.begin(), b = other.begin(); a != one.end() && b != other.end();
         a->to < b->to ? ++a : ++b) {
        if (a->from < b->to && b->from < a->to) {
            return true;
        }
    }
    return false;
}

} // namespace

std::optional<std::vector<Run>> Region::runs(std::size_t most) const {
    if (type->isDense() && !type->roams) {
        return std::vector<Run>{{static_cast<std::int64_t>(from()), static_cast<std::int64_t>(to())}};
    }
    const auto* once = type->runs();
    if (once == nullptr || static_cast<std::size_t>(count) > mostRuns ||
        once->size() * static_cast<std::size_t>(count) > mostRuns) {
        return std::nullopt;
    }
    std::vector<Run> all;
    for (std::int64_t index = 0; index < count; ++index) {
        const auto base = static_cast<std::int64_t>(address) + index * type->extent;
        for (const auto& run : *once) {
            all.push_back({base + run.from, base + run.to});
        }
    }
    std::ranges::sort(all, {}, &Run::from);
    std::vector<Run> merged;
    for (const auto& run : all) {
        if (!merged.empty() && run.from <= merged.back().to) {
            merged.back().to = std::max(merged.back().to, run.to);
        } else {
            merged.push_back(run);
        }
    }
    return merged.size() <= most ? std::optional(std::move(merged)) : std::nullopt;
}

std::optional<Region> describeRegion(Call& call, Word address, std::int64_t count, Word type, bool written) {
    if (count < 0) {
        call.reject([&] { return format("gets the count %ld.", count); });
        return std::nullopt;
    }
    // Libraries differ on whether nothing needs a datatype.
    const auto facts =
        useType(call, count == 0 && isNull(Object::Type, type) ? library.byte : type, count > 0);
    return facts ? std::optional(Region{address, count, facts, written}) : std::nullopt;
}

void checkMemory(Call& call, const Region& region, bool kept) {
    if (region.bytes() == 0) {
        return;
    }
    if (region.address == library.constants.inPlace) {
        call.reject([&] {
            return format("cannot take MPI_IN_PLACE as its %s buffer here.",
                          region.written ? "receive" : "send");
        });
        return;
    }
    if (region.from() < pageSize) { // with MPI_BOTTOM the datatype has the addresses
        call.reject([&] { return format("gets a null buffer for %s.", describe(region.amount()).c_str()); });
        return;
    }
    // The table of blocks is asked only for what the datatype certainly touches.
    const bool beginsThere = region.from() == region.address || !region.type->roams;
    if (call.invalid || (beginsThere && checkBlock(call, region, blockStartingAt(region.address))) ||
        !isWorthAsking(*call.site, region)) {
        return;
    }
    if (region.written) {
        checkWrittenOnce(call, region);
    }
    if (!beginsThere || checkBlock(call, region, blockHolding(region.from()))) {
        return;
    }
    const auto amount = region.amount();
    askAboutBuffer({.address = region.from(),
                    .end = region.to(),
                    .firstEnd = region.type->roams ? Region{region.address, 1, region.type}.to() : 0,
                    .stack = kept && call.fortran ? call.stack : 0,
                    .scalar = amount.scalar,
                    .scalarSize = amount.elementSize},
                   useOf(call, region));
}

std::optional<Region> useRegion(Call& call, RegionAt at, bool written, bool kept) {
    auto region =
        describeRegion(call, call.word(at.buffer), call.count(at.count), call.handle(at.type), written);
    if (region) {
        checkMemory(call, *region, kept);
    }
    return region;
}

void checkBytes(Call& call, Word address, std::int64_t bytes, bool written) {
    if (!call.invalid && bytes > 0 && address >= pageSize &&
        address < ~pageSize) { // others are special values
        checkMemory(call, {address, bytes, useType(call, library.byte, true), written}, false);
    }
}

bool overlap(const Region& one, const Region& other) {
    if (one.to() <= other.from() || other.to() <= one.from() || one.bytes() == 0 || other.bytes() == 0) {
        return false;
    }
    if (one.type->isDense() && other.type->isDense()) {
        return true;
    }
    // The faces of one array are compared again in every step.
    static std::array<std::uint64_t, 4096> apart{};
    const auto keyOf = [](const Region& region) {
        return mpi::mix(region.type->serial, static_cast<std::uint64_t>(region.count));
    };
    const auto key = mpi::mix(mpi::mix(keyOf(one), keyOf(other)), one.address - other.address);
    auto& known = apart[preload::scatter(key) % apart.size()];
    if (known == key) {
        return false;
    }
    const auto first = one.runs(mostRuns);
    const auto second = first ? other.runs(mostRuns) : std::nullopt;
    if (!second) {
        noteLimit(
            "Datatypes that span over 256 MB, or have over a million pieces, are not checked for overlap.");
    } else if (runsMeet(*first, *second)) {
        return true;
    }
    known = key;
    return false;
}

void checkApart(Call& call, const Region& read, const Region& written, const char* cure) {
    if (!call.invalid && overlap(read, written)) {
        call.reject([&] { return format("gets send and receive buffers that overlap. %s", cure); },
                    Kind::BufferOverlap);
    }
}

bool isReadable(const Region& region, const Site& site) {
    // MPICH refuses to pack from MPI_BOTTOM.
    return region.bytes() == 0 ||
           (region.address != 0 && region.bytes() <= INT32_MAX && region.type->committed &&
            isPageReadable(region.from(), site) && isPageReadable(region.to() - 1, site));
}

void packInto(char* room, const Region& region) {
    int position = 0;
    if (region.bytes() > 0 && !region.type->derived && region.type->name != 0 && region.type->isDense()) {
        std::memcpy(room, pointerTo(region.from()), static_cast<std::size_t>(region.bytes()));
    } else if (region.bytes() > 0) {
        real<"PMPI_Pack">(region.address, static_cast<int>(region.count), region.type->handle, room,
                          static_cast<int>(region.bytes()), &position, library.twin);
    }
}

int checkLocalReduction(Call& call) {
    checkArguments(call, "");
    const auto read = useRegion(call, {0, 2, 3}, false, false);
    const auto written = useRegion(call, {1, 2, 3}, true, false);
    if (read && written) {
        useOperation(call, 4, read->type.get(), false);
        checkApart(call, *read, *written, "Use two buffers.");
    }
    return call.forward();
}

} // namespace rankdbg::check
