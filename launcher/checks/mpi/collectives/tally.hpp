// What the reduction of a vote carries, and what its result says.
#pragma once

#include "checks/mpi/collectives/votes.hpp"

namespace rankdbg::check {

// The ranks that give one answer, and the call of the lowest of them.
struct Camp {
    std::uint64_t answer = 0;
    int size = 0; // 0 if nobody has answered
    int rank = 0; // in MPI_COMM_WORLD
    SiteKey site = 0;
    Amount amount;
    int root = 0;
    Id id = Id::Barrier;
    Op op = Op::User;
};

// All agree if the lowest answer is also the highest.
struct Question {
    Camp lowest;
    Camp highest;
};

struct Tally {
    Question call;
    Question bytes;
    Question types;
    // Hashes of what all send, less those of what all expect.
    std::uint64_t bytesBalance = 0;
    std::uint64_t typesBalance = 0;
    std::uint64_t clock = 0;
    bool anyUntyped = false;
    bool anyInvalid = false;
    bool anyApart = false; // has not used MPI_IN_PLACE
    bool flag = false;
};

Tally tallyOf(const Call& call, const Comm& comm, const Motion& motion);
// The function of the reduction.
void addTallies(const Tally* from, Tally* into, const int* count, const void* type);

// Reports where this rank differs from most others. `site` is that of its collective. False if any differ.
bool judgeTally(const Call& call, const Comm& comm, const Site& site, const Motion& motion, const Tally& own,
                const Tally& all);

} // namespace rankdbg::check
