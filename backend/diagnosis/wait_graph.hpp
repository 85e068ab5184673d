// Who waits for whom, and who can never go on.
//
// A rank can act if it is outside MPI, has moved, or waits for "all of" or "any of" ranks that can act. The
// ranks that this rule never reaches are stuck. In every doubt a rank counts as able to act.
#pragma once

#include "diagnosis/job_view.hpp"

#include <tuple>

namespace rankdbg::diagnosis {

// An operation that lacks its partner.
struct Need {
    const mpi::Operation* operation;
    int peer;             // the partner, if that is one rank
    const RankSet* peers; // otherwise the possible senders, or the members that have not joined
};

// One thread that is in a blocking call, or polls.
struct Wait {
    int rank;
    const mpi::Thread* thread;
    std::vector<Need> needs; // empty if all the thread's partners have arrived
    bool certain = false;    // no library could do without them
};

class WaitGraph {
public:
    explicit WaitGraph(const JobView& job);

    // In the order of the ranks.
    [[nodiscard]] const std::vector<Wait>& waits() const { return waits_; }
    [[nodiscard]] bool stuck(int rank) const;

private:
    using Node = int;
    // Met: the operation has its partner. Hard: it cannot complete without its partner. Soft: it lacks its
    // partner, but the library may let it complete.
    enum class Strength { Met, Soft, Hard };
    struct Classified {
        Strength strength;
        Node node; // for Met, what the transfer may still wait for
        int peer = mpi::nobody;
        const RankSet* peers = nullptr;
    };
    struct Meeting {
        RankSet absent;
        Node all = 0;
        Node any = 0;
        bool differs = false;
        RankSet otherSize; // the members that have joined with another number of bytes
    };

    void addRank(int rank);
    Node addWait(int rank, int threadIndex);
    Classified classifySend(int rank, const mpi::Operation& send);
    Classified classifyReceive(int rank, const mpi::Operation& receive, bool mayMatch);
    Classified classifyCollective(int rank, const mpi::Operation& collective);
    Classified classifyLock(int rank, const mpi::Operation& lock);
    Node anyMember(std::uint64_t comm);
    const Meeting& meetingOf(std::uint64_t comm, const mpi::Operation& collective);
    [[nodiscard]] Node ifSettled(int rank) const;
    Node gate(const std::vector<Node>& inputs, bool all);
    Node gate(const RankSet& ranks, bool all);
    void spread();

    const JobView& job_;
    Node free_;                // a node that can always act; the nodes before it are the ranks
    std::vector<int> missing_; // by node: how many more of its inputs must become able to act
    std::vector<std::pair<Node, Node>> edges_;
    std::vector<Wait> waits_;
    std::map<std::tuple<std::uint64_t, std::uint64_t, std::uint64_t>, Meeting> meetings_;
    std::unordered_map<const RankSet*, Node> anySenders_;
    std::unordered_map<std::uint64_t, Node> anyMembers_;
    // By window, target and kind of lock: the ranks that hold a lock which excludes that one.
    std::map<std::tuple<std::uint64_t, int, int>, RankSet> holders_;
};

} // namespace rankdbg::diagnosis
