// The buffers of one member's collective call, block by block.
#pragma once

#include "checks/calls/forms.hpp"
#include "checks/mpi/collectives/votes.hpp"
#include "checks/mpi/data/regions.hpp"

namespace rankdbg::check {

struct SideInUse {
    std::optional<Amount> block; // if all blocks are alike
    std::vector<Edge> edges;     // only where pairs may differ
    std::vector<Region> regions; // those that touch memory
    TypePtr type;
};

// `listed` asks for the edges. `peers` are those of the blocks, in order; it may be empty unless they are
// listed.
SideInUse useSide(Call& call, const Side& side, bool written, int blocks, const std::vector<int>& peers,
                  bool listed);

} // namespace rankdbg::check
