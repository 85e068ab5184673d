#include "checks/calls/library.hpp"

#include "checks/findings.hpp"

#include <algorithm>
#include <cstdio>

namespace rankdbg::check {

bool findLibrary(bool hasWorld, const char* otherwise) {
    using preload::resolve;
    const auto* abi = preload::loadedAbi();
    const std::array families = {&openMpiConstants, &mpichConstants, &standardConstants};
    const auto* family = std::ranges::find_if(families, [abi](const Constants* one) {
        return abi != nullptr && std::string_view(one->abi->marker) == abi->marker;
    });
    if (!hasWorld || family == families.end()) { // the agent is not attached yet
        (void)std::fprintf(stderr, "rankdbg: %s, since %s.\n", otherwise,
                           hasWorld ? "this MPI is of no family that rankdbg knows"
                                    : "the program starts with MPI_Session_init");
        return false;
    }
    const Constants& constants = **family;
    library = {.abi = *abi,
               .constants = constants,
               .handleMask = abi->handleSize == sizeof(int) ? Word{0xffffffff} : ~Word{0},
               .world = resolve(abi->commWorld),
               .self = resolve(abi->commSelf),
               .requestNull = resolve(abi->requestNull),
               .byte = resolve(constants.byte),
               .packed = resolve(constants.packed)};
    std::ranges::transform(constants.ops, library.ops.begin(), resolve);
    int* tagBound = nullptr;
    int found = 0;
    real<"PMPI_Comm_get_attr">(library.world, constants.tagBoundKey, &tagBound, &found);
    library.tagBound = found != 0 ? *tagBound : INT32_MAX;
    real<"PMPI_Comm_rank">(library.world, &ownRank);
    real<"PMPI_Comm_size">(library.world, &library.worldSize);
    real<"PMPI_Query_thread">(&library.threadLevel);
    return true;
}

std::optional<std::pair<std::vector<int>, std::vector<int>>> neighborsOf(Word comm, int rank) {
    int topology = preload::undefined;
    int count = 0;
    real<"PMPI_Topo_test">(comm, &topology);
    const auto roomFor = [](int size) { return std::vector<int>(static_cast<std::size_t>(size)); };
    if (topology == library.constants.cartesian) {
        real<"PMPI_Cartdim_get">(comm, &count);
        auto ranks = roomFor(2 * count);
        for (std::size_t at = 0; at < ranks.size(); at += 2) {
            real<"PMPI_Cart_shift">(comm, static_cast<int>(at / 2), 1, &ranks[at], &ranks[at + 1]);
        }
        return std::pair(ranks, ranks);
    }
    if (topology == library.constants.graph) {
        real<"PMPI_Graph_neighbors_count">(comm, rank, &count);
        auto ranks = roomFor(count + 1); // so that it is no null pointer
        real<"PMPI_Graph_neighbors">(comm, rank, count, ranks.data());
        ranks.pop_back();
        return std::pair(ranks, ranks);
    }
    if (topology == preload::undefined) {
        return std::nullopt;
    }
    int outCount = 0;
    int weighted = 0;
    real<"PMPI_Dist_graph_neighbors_count">(comm, &count, &outCount, &weighted);
    auto sources = roomFor(count + 1);
    auto targets = roomFor(outCount + 1);
    auto weights = roomFor(count + outCount + 1);
    real<"PMPI_Dist_graph_neighbors">(comm, count, sources.data(), weights.data(), outCount, targets.data(),
                                      weights.data() + count);
    sources.pop_back();
    targets.pop_back();
    return std::pair(sources, targets);
}

} // namespace rankdbg::check
