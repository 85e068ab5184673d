#include "agent/queries/query_fan_out.hpp"

#include "agent/queries/queries.hpp"
#include "base/durations.hpp"

namespace rankdbg::agent {
namespace {

RankSet numbersOfRanks(const QueryFanOut::Ranks& ranks) {
    RankSet numbers;
    for (const auto* rank : ranks) {
        numbers |= RankSet(rank->rank());
    }
    return numbers;
}

std::map<Breakpoints*, QueryFanOut::Ranks> byGdb(const QueryFanOut::Ranks& ranks) {
    std::map<Breakpoints*, QueryFanOut::Ranks> groups;
    for (auto* rank : ranks) {
        groups[&rank->breakpoints()].push_back(rank);
    }
    return groups;
}

// `Given` is a T, or findings of them.
template <class T, class Given>
Task<> collect(std::shared_ptr<wire::FindingsMerger<T>> merger, RankSet ranks, Task<Result<Given>> answering,
               std::function<void()> then) {
    auto given = co_await answering;
    if (!given) {
        merger->add(ranks, fail(given.error()));
    } else if constexpr (std::is_same_v<Given, T>) {
        merger->add(ranks, std::move(*given));
    } else {
        merger->add(std::move(*given));
    }
    then();
}

} // namespace

template <class Query>
void QueryFanOut::start(const wire::down::Ask& ask, const Query& query) {
    const auto merger = std::make_shared<wire::FindingsMerger<wire::AnswerTo<Query>>>();
    addError_ = [merger](const RankSet& ranks, const Error& error) { merger->add(ranks, fail(error)); };
    takeFindings_ = [merger] { return merger->takePacked(); };
    const auto then = [this](Ranks ranks) -> std::function<void()> {
        return [self = shared_from_this(), ranks = std::move(ranks)] { self->answered(ranks); };
    };
    if constexpr (requires(AskedGdb asked) { answer(asked, query); }) {
        for (const auto& [gdb, ranks] : byGdb(ranks_)) {
            collect(merger, numbersOfRanks(ranks),
                    answer(AskedGdb{ranks, ask.at, ask.id, ranks_.size()}, query), then(ranks));
        }
    } else {
        for (auto* rank : ranks_) {
            collect(merger, RankSet(rank->rank()), answer(AskedRank{*rank, ask.at}, query), then({rank}));
        }
    }
}

Task<std::string> QueryFanOut::run(const wire::down::Ask& ask) {
    const auto* evaluate = std::get_if<wire::query::Evaluate>(&ask.query);
    mayCall_ = (evaluate != nullptr && evaluate->calls) || std::holds_alternative<command::RawGdb>(ask.query);
    patient_ = ask.patient;
    unanswered_.insert(ranks_.begin(), ranks_.end());
    std::visit([&](const auto& query) { start(ask, query); }, ask.query);
    stragglers_.cancel(); // answers that needed no waiting say nothing of how long the others should take
    if (ranks_.empty()) {
        answered({});
    }
    return reply_.task();
}

void QueryFanOut::answered(const Ranks& ranks) {
    for (auto* rank : ranks) {
        unanswered_.erase(rank);
    }
    if (unanswered_.empty()) {
        stragglers_.cancel();
        reply_.resolve(takeFindings_());
    } else if (!patient_) {
        stragglers_.start(durations::slowestRank, [this] { giveUp(ErrorKind::TimedOut); });
    }
}

void QueryFanOut::giveUp(ErrorKind kind) {
    const Error late{mayCall_ ? "It has not answered. A call into the program is broken off."
                              : "Its GDB is busy and has not answered.",
                     kind};
    for (auto* rank : std::exchange(unanswered_, {})) {
        addError_(RankSet(rank->rank()), late);
        if (mayCall_) {
            rank->breakOffCall();
        }
    }
    reply_.resolve(takeFindings_());
}

} // namespace rankdbg::agent
