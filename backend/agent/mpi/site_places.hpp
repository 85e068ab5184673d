#pragma once

#include "agent/control/debugged_rank.hpp"

namespace rankdbg::agent {

// The place of the call that returns to this address, even while the rank runs.
Task<Place> placeOfSite(DebuggedRank& rank, std::uint64_t returnAddress);

} // namespace rankdbg::agent
