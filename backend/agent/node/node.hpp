// The agent of one node. It takes in the ranks that arrive, shares GDBs among them, answers the session,
// and ends its ranks when the session is gone.
#pragma once

#include "agent/node/rank_root.hpp"
#include "agent/node/shared_gdb.hpp"
#include "agent/queries/query_fan_out.hpp"

namespace rankdbg::agent {

class Node {
public:
    Node(io::Loop& loop, Result<wire::Contact> contact, int run, RelayProcess relay);

    // A process of a job that we started.
    Task<> admit(std::shared_ptr<ArrivingRank> arrival);
    // The ranks of a job that we did not start.
    void adopt(const std::vector<Identity>& found);
    // Fails if the session was never reached.
    [[nodiscard]] Task<Result<>> finished() const { return finished_.task(); }

private:
    struct GdbSlot {
        SharedGdb* gdb;
        Task<Result<mi::InferiorId>> inferior;
        std::string root;
    };
    // What ranks with the same files share.
    struct Files {
        std::unique_ptr<RankRoot> root; // none for our own files
        SharedGdb* gdb = nullptr;       // the latest
    };
    struct OpenClaim {
        wire::up::Claim claim;
        std::vector<Promise<wire::down::Verdict>> waiters;
    };

    Task<> adoptOne(Identity identity);
    GdbSlot reserveSlot(int pid, const std::string& program);
    Task<Result<DebuggedRank*>> attach(Identity identity, GdbSlot slot);
    Task<wire::down::Verdict> claim(const Identity& identity);
    void sendClaims();
    void receive(wire::Down message);
    Task<> answer(wire::down::Ask ask);
    Task<> end(bool detach, std::string reason);

    io::Loop& loop_;
    wire::Contact contact_;
    wire::Channel channel_;
    OutputRelay output_;
    ChangeReporter reporter_;
    std::vector<std::unique_ptr<SharedGdb>> gdbs_;
    std::vector<Files> files_;
    std::map<SharedGdb*, std::optional<Task<>>> lastAttach_;
    std::map<Rank, DebuggedRank*> ranks_;
    std::set<std::shared_ptr<ArrivingRank>> arrivals_;
    std::vector<OpenClaim> unsent_;
    std::map<int, OpenClaim> sent_;
    std::map<int, std::shared_ptr<QueryFanOut>> fanOuts_;
    io::Timer claimTimer_;
    int nextTicket_ = 1;
    std::optional<std::string> endReason_;
    bool detaching_ = false;
    Promise<Result<>> finished_;
};

} // namespace rankdbg::agent
