// A rank's environment and limits, which need no GDB and so work on running ranks too.

#include "agent/queries/inspection.hpp"
#include "io/core_file.hpp"

namespace rankdbg::agent {

Task<wire::Findings> inspect(DebuggedRank& rank, command::Environment query) {
    if (rank.core() && query.limits) {
        co_return failure(rank, Error{"A core file does not hold the limits."});
    }
    auto settings = rank.core()    ? io::readCore(rank.core()->path).value_or(io::CoreFile()).environment
                    : query.limits ? io::limitsOf(rank.pid())
                                   : io::environmentOf(rank.pid());
    auto findings = findingsOf(rank.rank(), {});
    for (auto& [name, value] : settings) {
        findings.variables.push_back({name, {{RankSet(rank.rank()), {.value = std::move(value)}}}});
    }
    co_return findings;
}

} // namespace rankdbg::agent
