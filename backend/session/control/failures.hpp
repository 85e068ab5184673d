// The ranks that have failed, by cause, place and host.
#pragma once

#include "session/control/rank_table.hpp"

namespace rankdbg::session {

Groups<Failure> groupFailures(const RankTable& table, const Groups<Label>& hosts);
// A sentence, if the failures follow the hosts and not the program.
std::optional<std::string> blameHosts(const RankSet& failed, const Groups<Label>& hosts);

} // namespace rankdbg::session
