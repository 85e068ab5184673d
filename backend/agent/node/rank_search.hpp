// Finds this node's ranks of a job that we did not start.
#pragma once

#include "agent/node/rank_listener.hpp"
#include "wire/contact.hpp"

namespace rankdbg::agent {

// Their ranks come from the launcher's variables: MPI cannot be asked in a process that is in mid-call.
std::vector<Identity> findRanks(const wire::Search& search);

} // namespace rankdbg::agent
