// A rank's environment and limits, which need no GDB and so work on running ranks too.

#include "agent/queries/queries.hpp"
#include "io/core_file.hpp"

namespace rankdbg::agent {

Task<Result<Findings<Done>>> answer(AskedRank asked, command::Environment query) {
    const DebuggedRank& rank = asked.rank;
    if (rank.core() && query.limits) {
        co_return fail(ErrorKind::Unavailable, "A core file does not hold the limits.");
    }
    auto settings = rank.core()    ? io::readCore(rank.core()->path).value_or(io::CoreFile()).environment
                    : query.limits ? io::limitsOf(rank.pid())
                                   : io::environmentOf(rank.pid());
    Findings<Done> findings{asked.answers(Done())};
    for (auto& [name, value] : settings) {
        findings.variables.push_back(asked.variable(name, ValueText{std::move(value)}));
    }
    co_return findings;
}

} // namespace rankdbg::agent
