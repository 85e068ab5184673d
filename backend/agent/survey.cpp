#include "agent/survey.hpp"

#include "agent/call_sampling.hpp"
#include "agent/inspection.hpp"

namespace rankdbg::agent {
namespace {

using namespace std::chrono_literals;
using Ranks = std::vector<DebuggedRank*>;

// An error unless the condition makes sense at one of the rank's sites at least.
Task<Result<>> checkCondition(DebuggedRank& rank, wire::query::SetBreakpoint spec) {
    Result<> checked;
    for (const auto& site : rank.breakpoints().sites(spec.id, rank.rank())) {
        checked = co_await rank.evaluator().check(spec.condition.value_or(""), rank.thread(), site);
        if (checked) {
            break;
        }
    }
    co_return checked;
}

Task<wire::Findings> setBreakpoint(Ranks ranks, wire::query::SetBreakpoint spec) {
    const auto set = co_await ranks.front()->breakpoints().set(spec);
    const wire::query::DescribeBreakpoint describe{spec.id};
    std::map<Place, Result<>> checked; // ranks at one place run the same code
    wire::Findings findings;
    for (auto* rank : ranks) {
        auto group = (co_await inspect(*rank, describe)).groups.front();
        Answer& answer = group.value;
        answer.hits.reset();
        if (set && spec.condition && !checked.contains(answer.place) && !rank->threads().closed()) {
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

Task<wire::Findings> resume(Ranks ranks, command::Resume how, BreakpointId scratch) {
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
            resumed = co_await rank->resume(how, until);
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

Task<wire::Findings> Survey::run(int id, const wire::Query& query) {
    id_ = id;
    const auto* evaluate = std::get_if<wire::query::Evaluate>(&query);
    mayCall_ = evaluate != nullptr && evaluate->calls;
    asking_ = true;
    std::visit([this](const auto& alternative) { ask(alternative); }, query);
    asking_ = false;
    if (unanswered_.empty()) {
        reply_.resolve(merger_.take());
    }
    return reply_.task();
}

void Survey::giveUp() {
    for (auto* rank : std::exchange(unanswered_, {})) {
        merger_.add(RankSet(rank->rank()), Answer::failure("Its GDB is busy and has not answered."));
        if (mayCall_) {
            rank->breakOffCall();
        }
    }
    reply_.resolve(merger_.take());
}

Task<> Survey::collect(Ranks ranks, Task<wire::Findings> answer) {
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
        reply_.resolve(merger_.take());
    } else {
        stragglers_.start(10s, [this] { giveUp(); }); // the others' answers must not wait for ever
    }
}

std::map<Breakpoints*, Ranks> Survey::byGdb() const {
    std::map<Breakpoints*, Ranks> groups;
    for (auto* rank : ranks_) {
        groups[&rank->breakpoints()].push_back(rank);
    }
    return groups;
}

template <class Query>
void Survey::ask(const Query& query) {
    for (auto* rank : ranks_) {
        collect({rank}, inspect(*rank, query));
    }
}

void Survey::ask(const wire::query::SetBreakpoint& query) {
    for (const auto& [breakpoints, ranks] : byGdb()) {
        collect(ranks, setBreakpoint(ranks, query));
    }
}

void Survey::ask(const wire::query::RemoveBreakpoint& query) {
    for (const auto& [breakpoints, ranks] : byGdb()) {
        breakpoints->remove(query.id);
    }
}

void Survey::ask(const command::Ignore& query) {
    for (auto* rank : ranks_) {
        rank->breakpoints().ignore(query.breakpoint, rank->rank(), query.count);
    }
}

void Survey::ask(const command::Resume& query) {
    const BreakpointId scratch{fortranMainBreakpoint.value - 1 - id_};
    for (const auto& [breakpoints, ranks] : byGdb()) {
        collect(ranks, resume(ranks, query, scratch));
    }
}

void Survey::ask(const command::Interrupt& /*query*/) {
    for (auto* rank : ranks_) {
        rank->interrupt();
    }
}

} // namespace rankdbg::agent
