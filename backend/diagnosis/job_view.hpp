// The samples of all ranks, joined: who is in which communicator, and which messages are yet to be received.
// The view points into the evidence, which must outlive the view.
#pragma once

#include "diagnosis/diagnose.hpp"

#include <unordered_map>

namespace rankdbg::diagnosis {

struct Membership {
    int rank;
    const mpi::CommSample* comm;
};

struct CommView {
    RankSet members;
    RankSet firstSide;             // of an intercommunicator; otherwise all the members
    RankSet otherSide;             // otherwise empty
    std::vector<Membership> known; // the members whose records have this communicator, ascending
    bool complete = false;         // `known` has every member

    [[nodiscard]] const mpi::CommSample* on(int rank) const;
    [[nodiscard]] const RankSet& peersOf(int rank) const;
};

// What one sender has sent to a rank, with one communicator and tag.
struct Inflow {
    std::uint64_t comm;
    int source;
    int tag;
    const mpi::Channel* channel; // the sender's
    std::int64_t unreceived;
    std::int64_t posted = 0; // receives that could take one of these messages
};

struct RankView {
    const mpi::Sample* sample = nullptr;
    bool steady = false;    // the same in both samples
    bool polling = false;   // steady, but for tests that found nothing
    bool onWindows = false; // between the samples it has only locked, unlocked and flushed windows
    bool faulting = false;  // steady, and its handler has taken the same fault again and again
    std::vector<Inflow> inbox;
    std::vector<bool> mayMatch; // by operation: a receive or probe for which a message may be on its way

    // Whether the rank will never again send a message or join a collective.
    [[nodiscard]] bool gone() const {
        return sample != nullptr && (sample->exited || sample->stage >= mpi::Stage::Finalizing);
    }
    // Gives 0 for an unknown communicator.
    [[nodiscard]] std::uint64_t commId(const mpi::Call& call) const {
        return call.comm >= 0 ? sample->comms[static_cast<std::size_t>(call.comm)].header.id : 0;
    }
    [[nodiscard]] const Inflow* inflow(std::uint64_t comm, int source, int tag) const;
    // Null if that thread's stack was not read.
    [[nodiscard]] const mpi::Glimpse* glimpseOf(const mpi::Thread& thread) const;
};

class JobView {
public:
    explicit JobView(const Evidence& evidence);

    [[nodiscard]] int size() const { return static_cast<int>(ranks_.size()); }
    [[nodiscard]] const RankView& operator[](int rank) const {
        return ranks_[static_cast<std::size_t>(rank)];
    }
    [[nodiscard]] const CommView& comm(std::uint64_t id) const { return comms_.at(id); }
    [[nodiscard]] const std::unordered_map<std::uint64_t, CommView>& comms() const { return comms_; }
    [[nodiscard]] Place place(mpi::Site site) const;

private:
    void addSample(const mpi::Sample& sample);

    std::vector<RankView> ranks_;
    std::unordered_map<std::uint64_t, CommView> comms_;
    std::unordered_map<mpi::Site, const Place*> places_;
};

// Collects ranks in any order. If they come in ascending order, memory grows only with the number of ranges.
class RankCollector {
public:
    void add(int rank);
    void add(const RankSet& ranks) {
        ranges_.insert(ranges_.end(), ranks.ranges().begin(), ranks.ranges().end());
    }
    [[nodiscard]] bool empty() const { return ranges_.empty(); }
    [[nodiscard]] RankSet set() const { return RankSet::fromRanges(ranges_); }

private:
    std::vector<RankSet::Range> ranges_;
};

// What the communicator's collective of this number was on that member, if its records still say.
const mpi::Collective* collectiveAt(const mpi::CommSample& comm, std::uint64_t number);

} // namespace rankdbg::diagnosis
