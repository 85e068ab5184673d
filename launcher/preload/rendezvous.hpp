// The rank's side of the handshake. A failure is fatal, with a message: a job that ran on without its
// debugger would only burn its time.
#pragma once

#include "rank_abi/handshake.hpp"

namespace rankdbg::preload {

// Whether this process belongs to a job that rankdbg started.
bool underDebugger();

// For a process that is about to enter a container: an agent that started in there could not reach the other
// ranks. False if the node has its agent already.
bool startAgentIfNone();

// Connects to this node's agent, and starts one if there is none. Call it before MPI_Init: making a
// process afterwards is unsafe on some fabrics.
int reachAgent();

// Introduces the rank and returns once the debugger lets it run. Closes the socket.
void hold(int socket, handshake::Introduction& introduction);

} // namespace rankdbg::preload
