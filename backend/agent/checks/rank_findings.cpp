#include "agent/checks/rank_findings.hpp"

#include "agent/control/debugged_rank.hpp"
#include "agent/evaluation/rank_memory.hpp"
#include "agent/mpi/site_places.hpp"

namespace rankdbg::agent {

std::shared_ptr<symbols::Memory> RankFindings::memory(mi::ThreadId thread) const {
    return std::make_shared<RankMemory>(RankMemory::Source{loop_, rank_.gdb(), thread, rank_.pid()},
                                        [] { return true; });
}

Inspection RankFindings::inspection(mi::ThreadId thread, const Stack& stack) const {
    return {
        {rank_.gdb(), rank_.libraries(), rank_.threads()}, rank_.program(), memory(thread), thread, stack};
}

Task<> RankFindings::withInspection(mi::ThreadId thread, std::function<void(const Inspection&)> work) {
    const auto stack =
        (co_await rank_.stacks().read(thread))
            .value_or(std::make_shared<Stack>(std::vector<mi::CodePoint>(), rank_.libraries(), false));
    const std::function<bool()> bound = [&] { return work(inspection(thread, *stack)), true; };
    co_await onFiber(bound);
}

void RankFindings::report(event::Finding finding) {
    reporter_.found(std::move(finding));
}

bool RankFindings::isSuppressed(const event::Finding& finding) const {
    return std::ranges::any_of(suppressions_, [&](const Suppression& line) { return line.covers(finding); });
}

void RankFindings::noteLimit(std::string text, std::string kind) {
    reporter_.found({.kind = std::move(kind),
                     .severity = Severity::Info,
                     .ranks = RankSet(rank_.rank()),
                     .text = std::move(text)});
}

event::Finding RankFindings::placed(event::Finding finding, const Stack& stack) {
    const int caller =
        stack.frames().size() > 1 && rank_.libraries().isWrapper(stack.pointAt(0).address) ? 1 : 0;
    const int level = blamedLevel(stack).value_or(caller);
    finding.ranks = RankSet(rank_.rank());
    finding.place = stack.placeAt(level);
    if (!finding.place.line && !finding.place.library) { // a stripped program has only its own name
        finding.place = waitFor(placeOfSite(rank_, stack.pointAt(level).address));
    }
    return finding;
}

} // namespace rankdbg::agent
