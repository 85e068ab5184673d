// The relay: a process of its own that copies each rank's output to where it was going, and sends the
// agent a labelled copy. It outlives the agent, so detaching or losing the agent costs a rank no output
// and no SIGPIPE, and a slow output file never stalls the debugger.
#pragma once

#include "api/answers.hpp"
#include "io/fd.hpp"

namespace rankdbg::agent {

// The agent sends a Rank with that rank's descriptors, or `relayMark` to have the pipes emptied. The
// relay sends packets of this header and the bytes, and answers a mark with a header for `relayMark`.
struct RelayHeader {
    Rank rank;
    Stream stream = Stream::Stdout;
};
constexpr Rank relayMark{-1};

// Returns when the agent is gone and every rank has closed its output.
void runRelay(io::Fd agent);

} // namespace rankdbg::agent
