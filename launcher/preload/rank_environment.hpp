#pragma once

#include "rank_abi/handshake.hpp"

namespace rankdbg::preload {

// Fills in the rank and size from the launcher's variables. False if it set none.
bool readRankFromEnvironment(handshake::Introduction& introduction);

} // namespace rankdbg::preload
