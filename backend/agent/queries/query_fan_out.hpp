// Puts one query of the session to this node's ranks, and merges their answers into one reply.
#pragma once

#include "agent/control/debugged_rank.hpp"

namespace rankdbg::agent {

class QueryFanOut : public std::enable_shared_from_this<QueryFanOut> {
public:
    QueryFanOut(io::Loop& loop, std::vector<DebuggedRank*> ranks)
        : ranks_(std::move(ranks)), stragglers_(loop) {}

    // `id` is the session's number for the query.
    Task<wire::Findings> run(int id, const wire::Query& query);
    // Replies now, with an error for each rank that has not answered.
    void giveUp();

private:
    void ask(const wire::query::SetBreakpoint& query);
    void ask(const wire::query::RemoveBreakpoint& query);
    void ask(const command::Ignore& query);
    void ask(const command::Resume& query);
    void ask(const command::Interrupt& query);
    void ask(const command::RawGdb& query);
    void ask(const command::Skip& query);
    void ask(const command::Handle& query);
    void ask(const wire::query::FlushOutput& /*query*/) {}
    template <class Query>
    void ask(const Query& query);

    // The ranks of each GDB, by its breakpoints.
    [[nodiscard]] std::map<Breakpoints*, std::vector<DebuggedRank*>> byGdb() const;
    Task<> collect(std::vector<DebuggedRank*> ranks, Task<wire::Findings> answer);

    std::vector<DebuggedRank*> ranks_;
    std::set<DebuggedRank*> unanswered_;
    wire::FindingsMerger merger_;
    Promise<wire::Findings> reply_;
    io::Timer stragglers_;
    int id_ = 0;
    bool asking_ = false;
    bool mayCall_ = false;
};

} // namespace rankdbg::agent
