// Resumes and interrupts ranks. The stops follow as changes.

#include "agent/queries/queries.hpp"
#include "base/durations.hpp"

#include <thread>

namespace rankdbg::agent {

Task<Result<Findings<wire::answer::Refusal>>> answer(AskedGdb asked, command::Resume query) {
    // Steps that share a core take turns, and are not waiting for another thread just because of that.
    const auto sharing = asked.onNode / std::max(1U, std::thread::hardware_concurrency());
    const io::Duration alone = durations::stepAlone + durations::stepAlonePerTurn * static_cast<int>(sharing);
    auto& breakpoints = asked.ranks.front()->breakpoints();
    const auto until = query.location ? std::optional(UntilId{asked.query}) : std::nullopt;
    Error noLocation{"This rank has no such location.", ErrorKind::NoLocation};
    if (until) {
        Breakpoints::Spec spec{.location = *query.location};
        for (const auto* rank : asked.ranks) {
            spec.ranks |= RankSet(rank->rank());
        }
        const BreakpointOwner owner = *until;
        const auto whyPending = co_await breakpoints.set(owner, spec);
        noLocation = whyPending ? whyPending->value_or(noLocation) : whyPending.error();
    }
    Findings<wire::answer::Refusal> findings;
    for (auto* rank : asked.ranks) {
        Result<> resumed = fail(noLocation);
        if (!until || !breakpoints.sites(*until, rank->rank()).empty()) {
            resumed = co_await rank->resume(query, until, alone);
        }
        if (!resumed) {
            if (until) {
                breakpoints.retire(*until, rank->rank());
            }
            const wire::answer::Refusal refusal{resumed.error(), rank->state() == RankState::Stopped};
            findings.groups.push_back({RankSet(rank->rank()), refusal});
        }
    }
    co_return findings;
}

Task<Result<Done>> answer(AskedRank asked, command::Interrupt /*query*/) {
    asked.rank.runner().interrupt();
    co_return Done();
}

} // namespace rankdbg::agent
