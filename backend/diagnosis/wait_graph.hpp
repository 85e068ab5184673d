// Who waits for whom, and who can never go on.
//
// A rank can act if it is outside MPI, has moved, or waits for "all of" or "any of" ranks that can. What is
// left when that has spread is stuck. Every doubt counts as being able to act.
#pragma once

#include "diagnosis/job_view.hpp"

#include <tuple>

namespace rankdbg::diagnosis {

// An operation that lacks its partner.
struct Need {
    const mpi::Operation* operation;
    int peer;             // one rank, or else
    const RankSet* peers; // the possible senders, or the members that have not joined
};

// One thread that is in a blocking call, or polls.
struct Wait {
    int rank;
    const mpi::Thread* thread;
    std::vector<Need> needs; // none: its partners have all arrived
};

class WaitGraph {
public:
    explicit WaitGraph(const JobView& job);

    // By rank.
    [[nodiscard]] const std::vector<Wait>& waits() const { return waits_; }
    [[nodiscard]] bool stuck(int rank) const;

private:
    using Node = int;
    // Hard: it cannot complete without its partner. Soft: the library may have let it complete.
    enum class Strength { Met, Soft, Hard };
    struct Classified {
        Strength strength;
        Node node; // of one that is met: what its transfer may still wait for
        int peer = mpi::nobody;
        const RankSet* peers = nullptr;
    };
    struct Meeting {
        RankSet absent;
        Node all = 0;
        Node any = 0;
        bool differs = false;
    };

    void addRank(int rank);
    Node addWait(int rank, int threadIndex);
    Classified classifySend(int rank, const mpi::Operation& send);
    Classified classifyReceive(int rank, const mpi::Operation& receive, bool mayMatch);
    Classified classifyCollective(int rank, const mpi::Operation& collective);
    const Meeting& meetingOf(std::uint64_t comm, const mpi::Operation& collective);
    [[nodiscard]] Node ifSettled(int rank) const;
    Node gate(const std::vector<Node>& inputs, bool all);
    Node gate(const RankSet& ranks, bool all);
    void spread();

    const JobView& job_;
    Node free_;                // always able; the nodes before it are the ranks
    std::vector<int> missing_; // how many more of a node's inputs must become able
    std::vector<std::pair<Node, Node>> edges_;
    std::vector<Wait> waits_;
    std::map<std::tuple<std::uint64_t, std::uint64_t, std::uint64_t>, Meeting> meetings_;
    std::unordered_map<const RankSet*, Node> anySenders_;
};

} // namespace rankdbg::diagnosis
