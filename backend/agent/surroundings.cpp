// A rank's environment and limits, which need no GDB and so work on running ranks too.

#include "agent/inspection.hpp"
#include "io/process_facts.hpp"

namespace rankdbg::agent {

Task<wire::Findings> inspect(DebuggedRank& rank, command::Surroundings query) {
    auto findings = findingsOf(rank.rank(), {});
    for (auto& [name, value] : query.limits ? io::limitsOf(rank.pid()) : io::environmentOf(rank.pid())) {
        findings.variables.push_back({name, {{RankSet(rank.rank()), {.value = std::move(value)}}}});
    }
    co_return findings;
}

} // namespace rankdbg::agent
