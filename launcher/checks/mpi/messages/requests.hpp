// The program's requests, from their making to their completion.
#pragma once

#include "checks/mpi/data/loans.hpp"
#include "checks/mpi/messages/receives.hpp"

namespace rankdbg::check {

struct Ballot;

// One side of a message.
struct Transfer {
    Envelope envelope;
    Region region;
};

struct Request {
    enum class State { Active, Inactive, Gone };

    Id id = Id::Isend;
    Site* site = nullptr;
    State state = State::Gone;
    const Site* latest = nullptr;        // where it was last started, or where it has gone
    const Site* overwrittenAt = nullptr; // where another request was stored over it
    Word slot = 0;                       // where the program had it stored
    // Libraries give one handle to all the operations that are complete at once. These are the others.
    int sharers = 0;
    bool persistent = false;
    bool collective = false;
    bool cancelled = false;
    const Call* completing = nullptr;

    std::optional<Transfer> transfer; // of a send, and of a persistent receive
    ReceivePtr receive;
    std::shared_ptr<Ballot> ballot;
    std::unique_ptr<char[]> heldCopy; // what a send that waits for its receive really sends
    std::uint64_t heldNumber = 0;     // among the small sends
    Loans loans;
};

// For the request that a successful call has stored through its argument `at`.
Request& addRequest(const Call& call, int at, bool persistent = false);
// Before such a call. False, with a finding, if there is nowhere to store it.
bool useRequestSlot(Call& call, int at);
// Null if the request is null or unknown, or, with a finding, if it is gone.
Request* useRequest(Call& call, Word handle);
// It has completed or is freed, after which a request that is not persistent is gone.
void retire(const Call& call, Request& request, bool freed);

// Tells the receiver, for a send that starts now.
void announce(const Call& call, Id id, const Transfer& transfer);

void reportOpenRequests(const Call& call);

} // namespace rankdbg::check
