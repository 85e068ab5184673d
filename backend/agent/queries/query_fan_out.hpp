// Puts one query of the session to this node's ranks, and merges their answers into one reply.
#pragma once

#include "agent/control/debugged_rank.hpp"
#include "wire/messages.hpp"

namespace rankdbg::agent {

class QueryFanOut : public std::enable_shared_from_this<QueryFanOut> {
public:
    using Ranks = std::vector<DebuggedRank*>;

    QueryFanOut(io::Loop& loop, Ranks ranks) : ranks_(std::move(ranks)), stragglers_(loop) {}

    // Gives the packed findings.
    Task<std::string> run(const wire::down::Ask& ask);
    // Replies now, with an error for each rank that has not answered.
    void giveUp(ErrorKind kind);

private:
    template <class Query>
    void start(const wire::down::Ask& ask, const Query& query);
    void answered(const Ranks& ranks);

    Ranks ranks_;
    std::set<DebuggedRank*> unanswered_;
    // These two reach the merger, whose type is the query's.
    std::function<void(const RankSet&, const Error&)> addError_;
    std::function<std::string()> takeFindings_;
    Promise<std::string> reply_;
    io::Timer stragglers_;
    bool mayCall_ = false;
    bool patient_ = false;
};

} // namespace rankdbg::agent
