// MPI may make a standard send wait for its receive, and a collective wait for every member. The checks do
// so, and a program that relies on the opposite then stands in a deadlock, which the session proves.
#pragma once

#include "checks/mpi/checkers.hpp"

namespace rankdbg::check {

// Whether calls from this site are held.
bool mayHold(const Call& call);
// The same for a send, of which only so many are held each second.
bool mayHoldSend(const Call& call);

// No library buffers a send, and makes an earlier one wait. MUMPS relies on that. So the small sends are
// numbered, and none is held once a later one has been let go.
inline std::uint64_t smallSends = 0;
inline std::uint64_t latestLetGo = 0;

struct Held {
    Id id;
    Site& site;
    bool empty; // it moves no data, and so cannot outgrow the library's buffers
};

// Waits until `done`. Gives up, with a finding, when the agent releases the call. Gives up silently after
// some seconds, since a deadlock cannot always be proved.
bool holdUntil(const Call& call, const std::function<bool()>& done, Held held);
// For a wait that the call would have to make anyway, or that must end within the given time.
bool pollUntil(const std::function<bool()>& done, double seconds = 1e18);

} // namespace rankdbg::check
