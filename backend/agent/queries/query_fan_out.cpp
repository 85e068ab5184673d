#include "agent/queries/query_fan_out.hpp"

#include "agent/mpi/call_sampling.hpp"
#include "agent/queries/data_queries.hpp"
#include "agent/queries/gdb_settings.hpp"
#include "agent/queries/inspection.hpp"
#include "agent/queries/listing_queries.hpp"
#include "agent/queries/raw_gdb.hpp"
#include "agent/stack/thread_list.hpp"
#include "agent/stack/unwinding.hpp"

#include <thread>

namespace rankdbg::agent {
namespace {

using namespace std::chrono_literals;
using Ranks = std::vector<DebuggedRank*>;

// An error unless the condition and the traced expressions make sense at one of the rank's sites at least.
Task<Result<>> checkCondition(DebuggedRank& rank, wire::query::SetBreakpoint spec) {
    Result<> checked;
    auto expressions = spec.expressions;
    if (spec.condition) {
        expressions.push_back(*spec.condition);
    }
    for (const auto& site : rank.breakpoints().sites(spec.id, rank.rank())) {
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
Task<Result<>> setWatchpoint(DebuggedRank& rank, wire::query::SetBreakpoint spec) {
    const auto frame = (co_await rank.selection()).map(&DebuggedRank::Selection::evaluation);
    if (frame && spec.condition && spec.kind == BreakpointKind::Watchpoint &&
        !rank.watchpoints().has(spec.id)) {
        if (const auto holds = co_await rank.evaluator().truth(*spec.condition, *frame); !holds) {
            co_return fail(holds.error());
        }
    }
    if (spec.kind == BreakpointKind::Watchpoint) { // it counts frames, also when MPI writes the memory
        co_await readLibraries(rank.gdb(), rank.libraries(), rank.thread());
    }
    co_return co_await rank.watchpoints().set(spec, rank.thread(), frame);
}

Task<wire::Findings> setBreakpoint(Ranks ranks, wire::query::SetBreakpoint spec) {
    const auto set = co_await ranks.front()->breakpoints().set(spec);
    const wire::query::DescribeBreakpoint describe{spec.id};
    std::map<Place, Result<>> checked; // ranks at one place run the same code
    wire::Findings findings;
    for (auto* rank : ranks) {
        if (set && hasPlace(spec.kind) && rank->breakpoints().sites(spec.id, rank->rank()).empty()) {
            co_await readLibraries(rank->gdb(), rank->libraries(), rank->thread());
        }
        auto group = (co_await inspect(*rank, describe)).groups.front();
        Answer& answer = group.value;
        answer.hits.reset();
        if (!hasPlace(spec.kind)) {
            const auto verdict = co_await setWatchpoint(*rank, spec);
            checked[answer.place] = verdict;
        } else if (set && spec.kind != BreakpointKind::Throw && !checked.contains(answer.place) &&
                   !rank->threads().closed()) {
            const auto verdict = co_await checkCondition(*rank, spec);
            checked[answer.place] = verdict;
        }
        if (const auto& verdict = checked[answer.place]; !set || !verdict) {
            answer = Answer::failure((set ? verdict.error() : set.error()).message);
        } else if (answer.pending && !set->empty()) {
            findings.names.push_back(*set);
        }
        findings.groups.push_back(std::move(group));
    }
    co_return findings;
}

Task<wire::Findings> resume(Ranks ranks, command::Resume how, BreakpointId scratch, io::Duration patience) {
    auto& breakpoints = ranks.front()->breakpoints();
    Result<std::string> located;
    if (how.location) {
        Breakpoints::Spec spec{.id = scratch, .location = *how.location};
        for (const auto* rank : ranks) {
            spec.ranks |= RankSet(rank->rank());
        }
        located = co_await breakpoints.set(spec);
    }
    const auto until = how.location ? std::optional(scratch) : std::nullopt;
    wire::Findings findings;
    for (auto* rank : ranks) {
        Result<> resumed;
        if (until && breakpoints.sites(scratch, rank->rank()).empty()) {
            resumed = fail(located ? Error{located->empty() ? "This rank has no such location." : *located}
                                   : located.error());
        } else {
            resumed = co_await rank->resume(how, until, patience);
        }
        if (!resumed) {
            breakpoints.retire(scratch, rank->rank());
            findings.groups.push_back(
                {RankSet(rank->rank()), {.error = resumed.error().message, .state = rank->state()}});
        }
    }
    co_return findings;
}

} // namespace

Task<wire::Findings> QueryFanOut::run(int id, const wire::Query& query) {
    id_ = id;
    const auto* evaluate = std::get_if<wire::query::Evaluate>(&query);
    mayCall_ = (evaluate != nullptr && evaluate->calls) || std::holds_alternative<command::RawGdb>(query);
    asking_ = true;
    std::visit([this](const auto& alternative) { ask(alternative); }, query);
    asking_ = false;
    if (unanswered_.empty()) {
        reply_.resolve(merger_.takeForWire());
    }
    return reply_.task();
}

void QueryFanOut::giveUp() {
    for (auto* rank : std::exchange(unanswered_, {})) {
        merger_.add(RankSet(rank->rank()),
                    Answer::failure(mayCall_ ? "It has not answered. A call into the program is broken off."
                                             : "Its GDB is busy and has not answered."));
        if (mayCall_) {
            rank->breakOffCall();
        }
    }
    reply_.resolve(merger_.takeForWire());
}

Task<> QueryFanOut::collect(Ranks ranks, Task<wire::Findings> answer) {
    const auto self = shared_from_this();
    unanswered_.insert(ranks.begin(), ranks.end());
    merger_.add(co_await answer);
    for (auto* rank : ranks) {
        unanswered_.erase(rank);
    }
    if (asking_) {
        co_return;
    }
    if (unanswered_.empty()) {
        stragglers_.cancel();
        reply_.resolve(merger_.takeForWire());
    } else {
        stragglers_.start(10s, [this] { giveUp(); }); // the others' answers must not wait for ever
    }
}

std::map<Breakpoints*, Ranks> QueryFanOut::byGdb() const {
    std::map<Breakpoints*, Ranks> groups;
    for (auto* rank : ranks_) {
        groups[&rank->breakpoints()].push_back(rank);
    }
    return groups;
}

template <class Query>
void QueryFanOut::ask(const Query& query) {
    for (auto* rank : ranks_) {
        collect({rank}, inspect(*rank, query));
    }
}

void QueryFanOut::ask(const wire::query::SetBreakpoint& query) {
    for (const auto& [breakpoints, ranks] : byGdb()) {
        collect(ranks, setBreakpoint(ranks, query));
    }
}

void QueryFanOut::ask(const wire::query::RemoveBreakpoint& query) {
    for (const auto& [breakpoints, ranks] : byGdb()) {
        breakpoints->remove(query.id);
    }
    for (auto* rank : ranks_) {
        rank->watchpoints().remove(query.id);
    }
}

void QueryFanOut::ask(const command::Ignore& query) {
    for (auto* rank : ranks_) {
        rank->breakpoints().ignore(query.breakpoint, rank->rank(), query.count);
    }
}

void QueryFanOut::ask(const command::Resume& query) {
    const BreakpointId scratch{firstUntilBreakpoint.value - id_};
    // Steps that share a core take turns, and are not waiting for another thread just because of that.
    const auto sharing = ranks_.size() / std::max(1U, std::thread::hardware_concurrency());
    const io::Duration patience = 100ms + 10ms * static_cast<int>(sharing);
    for (const auto& [breakpoints, ranks] : byGdb()) {
        collect(ranks, resume(ranks, query, scratch, patience));
    }
}

void QueryFanOut::ask(const command::RawGdb& query) {
    for (const auto& [breakpoints, ranks] : byGdb()) {
        collect(ranks, runRaw(ranks, query));
    }
}

void QueryFanOut::ask(const command::Skip& query) {
    for (const auto& [breakpoints, ranks] : byGdb()) {
        collect(ranks, configure(ranks, query));
    }
}

void QueryFanOut::ask(const command::Handle& query) {
    for (const auto& [breakpoints, ranks] : byGdb()) {
        collect(ranks, configure(ranks, query));
    }
}

void QueryFanOut::ask(const command::Interrupt& /*query*/) {
    for (auto* rank : ranks_) {
        rank->interrupt();
    }
}

} // namespace rankdbg::agent
