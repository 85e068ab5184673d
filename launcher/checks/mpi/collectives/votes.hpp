// Before each collective, its members compare their calls by one small nonblocking reduction on the same
// communicator. Every member puts one before each of its collectives, so ours match each other even where the
// program's do not.
#pragma once

#include "checks/mpi/communicators.hpp"
#include "checks/mpi/data/datatypes.hpp"

namespace rankdbg::check {

// What one member sends to another, or expects from it.
struct Edge {
    int peer;
    Amount amount;
};

// What a member says of its call.
struct Motion {
    int root = 0;
    Op op = Op::User;
    std::uint64_t others = 0;     // a hash of any more arguments that must be equal
    std::optional<Amount> amount; // if that must be equal on all
    std::vector<Edge> sends;      // if each pair has its own
    std::vector<Edge> receives;
    bool mayPass = false; // a library may let a rank through, though the call is no plain collective
    bool flag = false;
    std::optional<bool> inPlace; // if all members must agree on that
};

struct Ballot;

void beginVotes();
// A blocking call waits for the result, unless it is released. Null if the communicator takes no votes.
std::shared_ptr<Ballot> vote(Call& call, const CommPtr& comm, Motion motion, bool blocking);
// Reports a mismatch, once, if the result has come.
bool isCounted(const Call& call, Ballot& ballot);
// The program's nonblocking collective is complete.
void concludeVote(const Call& call, Ballot& ballot);
// Whether all members have made the same call, and any of them has set Motion::flag.
bool anyFlagged(const Ballot& ballot);

// Before the communicator is freed.
void finishVotesOn(const Call& call, const Comm& comm);
// In MPI_Finalize, which counts as a collective of MPI_COMM_WORLD.
void endVotes(Call& call);

} // namespace rankdbg::check
