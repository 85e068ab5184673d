// The ranks that have failed, by cause, place and host.
#pragma once

#include "session/control/rank_table.hpp"

namespace rankdbg::session {

// `hosts` has each host's name as a value.
Answers groupFailures(const RankTable& table, const Answers& hosts);
// A sentence, if the failures follow the hosts and not the program.
std::optional<std::string> blameHosts(const RankSet& failed, const Answers& hosts);

} // namespace rankdbg::session
