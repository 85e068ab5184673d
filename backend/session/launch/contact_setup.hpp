#pragma once

#include "session/nodes/node_links.hpp"
#include "session/options.hpp"
#include "wire/contact.hpp"

namespace rankdbg::session {

// Starts listening under a new key, and gives what the job's processes need in order to call in.
Result<wire::Contact> openContact(const Options& options, NodeLinks& nodes, bool otherHosts);

} // namespace rankdbg::session
