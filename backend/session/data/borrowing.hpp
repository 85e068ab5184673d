// @RANK(EXPR): the session fetches the other rank's value, and hands it to the ranks that evaluate the whole.
#pragma once

#include "session/nodes/node_links.hpp"

namespace rankdbg::session {

// Like NodeLinks::ask. A rank that cannot get what it borrows answers with the reason.
Task<wire::Findings<ValueText>> askToEvaluate(NodeLinks& nodes, RankSet ranks, wire::query::Evaluate query,
                                              AskOptions options);

} // namespace rankdbg::session
