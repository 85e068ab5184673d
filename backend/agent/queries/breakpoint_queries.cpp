// Sets, changes and describes the user's breakpoints.

#include "agent/queries/queries.hpp"
#include "agent/stack/unwinding.hpp"

namespace rankdbg::agent {
namespace {

// An error unless the condition and the traced expressions make sense at one of the rank's sites at least.
Task<Result<>> checkCondition(DebuggedRank& rank, BreakpointId id, Breakpoints::Spec spec) {
    Result<> checked;
    auto expressions = spec.expressions;
    if (spec.condition) {
        expressions.push_back(*spec.condition);
    }
    for (const auto& site : rank.breakpoints().sites(id, rank.rank())) {
        checked = {};
        for (auto expression = expressions.begin(); checked && expression != expressions.end();
             ++expression) {
            checked = co_await rank.evaluator().check(*expression, rank.thread(), site);
        }
        if (checked) {
            break;
        }
    }
    co_return checked;
}

// A watchpoint's condition is checked in the frame that gave its expression.
Task<Result<>> setWatchpoint(AskedRank asked, BreakpointId id, Breakpoints::Spec spec) {
    DebuggedRank& rank = asked.rank;
    const auto frame =
        (co_await asked.frame()).map([](const Selection& chosen) { return Evaluation::in(chosen); });
    if (frame && spec.condition && spec.kind == BreakpointKind::Watchpoint && !rank.watchpoints().has(id)) {
        if (const auto holds = co_await rank.evaluator().truth(*spec.condition, *frame); !holds) {
            co_return fail(holds.error());
        }
    }
    if (spec.kind == BreakpointKind::Watchpoint) { // it counts frames, also when MPI writes the memory
        co_await readLibraries(rank.gdb(), rank.libraries(), rank.thread());
    }
    const auto thread = frame ? frame->context.thread : rank.thread();
    co_return co_await rank.watchpoints().set(id, spec, thread, frame);
}

BreakpointPlace placeOfBreakpoint(DebuggedRank& rank, BreakpointId id) {
    const auto sites = rank.breakpoints().sites(id, rank.rank());
    if (sites.empty()) {
        const auto* spec = rank.breakpoints().spec(id);
        return {.pending = spec == nullptr || hasPlace(spec->kind) ? std::optional(true) : std::nullopt};
    }
    // The first site with a line: a function's stub in the program has none.
    const auto withLine =
        std::ranges::find_if(sites, [](const auto& site) { return site.place.line.has_value(); });
    return {.place = (withLine != sites.end() ? *withLine : sites.front()).place,
            .note = rank.breakpoints().note(id, rank.rank())};
}

} // namespace

Task<Result<Findings<wire::answer::BreakpointSet>>> answer(AskedGdb asked, wire::query::SetBreakpoint query) {
    const auto& spec = query.spec;
    const BreakpointOwner owner = query.id;
    const auto whyPending = co_await asked.ranks.front()->breakpoints().set(owner, spec);
    if (!whyPending) {
        co_return fail(whyPending.error());
    }
    std::map<Place, Result<>> checked; // ranks at one place run the same code
    Findings<wire::answer::BreakpointSet> findings;
    for (auto* rank : asked.ranks) {
        if (hasPlace(spec.kind) && rank->breakpoints().sites(owner, rank->rank()).empty()) {
            co_await readLibraries(rank->gdb(), rank->libraries(), rank->thread());
        }
        const auto where = placeOfBreakpoint(*rank, query.id);
        if (spec.kind == BreakpointKind::Nan) {
            checked[where.place] = FloatTraps::possible();
            if (checked[where.place] && rank->state() == RankState::Running) {
                rank->floatTraps().armWhileRunning();
            }
        } else if (!hasPlace(spec.kind)) {
            const AskedRank one{*rank, asked.at};
            const auto verdict = co_await setWatchpoint(one, query.id, spec);
            checked[where.place] = verdict;
        } else if (spec.kind != BreakpointKind::Throw && !checked.contains(where.place) &&
                   !rank->threads().closed()) {
            const auto verdict = co_await checkCondition(*rank, query.id, spec);
            checked[where.place] = verdict;
        }
        const wire::answer::BreakpointSet set{where, where.pending ? *whyPending : std::nullopt};
        findings.groups.push_back({RankSet(rank->rank()), checked[where.place].map([&] {
                                       return wire::answer::BreakpointSet(set);
                                   })});
    }
    co_return findings;
}

Task<Result<Findings<Done>>> answer(AskedGdb asked, wire::query::RemoveBreakpoint query) {
    asked.ranks.front()->breakpoints().remove(query.id);
    for (auto* rank : asked.ranks) {
        rank->watchpoints().remove(query.id);
    }
    co_return Findings<Done>();
}

Task<Result<BreakpointPlace>> answer(AskedRank asked, wire::query::DescribeBreakpoint query) {
    DebuggedRank& rank = asked.rank;
    auto where = placeOfBreakpoint(rank, query.id);
    Breakpoints::Tally tally;
    rank.patches().counts().settle([&] {
        const auto* found = rank.breakpoints().tally(query.id, rank.rank());
        tally = found != nullptr ? *found : tally;
    });
    where.hits = tally.hits;
    if (tally.ignoresLeft > 0) {
        where.ignore = static_cast<int>(tally.ignoresLeft);
    }
    const auto* spec = rank.breakpoints().spec(query.id);
    // One that stops at every pass has no speed to speak of.
    if (spec != nullptr && spec->enabled && spec->ranks.contains(rank.rank()) && !where.pending &&
        !rank.threads().closed() && !rank.core() &&
        (spec->kind == BreakpointKind::Trace ||
         (spec->kind == BreakpointKind::Breakpoint && (spec->condition || where.ignore)))) {
        const auto fast = co_await rank.patches().isFast(query.id, rank.thread());
        where.fast = fast.has_value();
        where.whySlow = fast ? std::nullopt : std::optional(fast.error().message);
    }
    co_return where;
}

Task<Result<Done>> answer(AskedRank asked, command::Ignore query) {
    asked.rank.patches().counts().settle([&] {
        if (auto* tally = asked.rank.breakpoints().tally(query.breakpoint, asked.rank.rank())) {
            tally->ignoresLeft = query.count;
        }
    });
    co_return Done();
}

Task<Result<wire::answer::TraceState>> answer(AskedRank asked, wire::query::TakeTraces query) {
    asked.rank.patches().counts().settle();
    co_return asked.rank.traces().take(query.id);
}

} // namespace rankdbg::agent
