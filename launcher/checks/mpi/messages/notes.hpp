// The small messages by which ranks tell each other what they send. They travel on one private communicator,
// just ahead of the program's own, and neither end ever blocks on one.
#pragma once

#include "checks/mpi/communicators.hpp"
#include "checks/mpi/data/signatures.hpp"

namespace rankdbg::check {

// The messages of one channel arrive in the order in which they were sent.
struct Channel {
    std::uint64_t comm;
    int source; // its rank there
    int tag;
};
// The tag of the notes by which the members of a collective compare their counts.
constexpr int collectiveTag = -100;

struct Note {
    Channel channel;
    Amount amount;
    SiteKey site = 0;
    std::uint64_t clock = 0;
    std::uint64_t arrival = 0; // counts the notes that the receiver has taken in
    int sender = 0;            // in MPI_COMM_WORLD
    Id id = Id::Send;
    bool ticks = false;
    bool voids = false; // from now on the channel's notes may not fit its messages
};

// A Lamport clock that advances only at events that may race, such as a wildcard receive. A message whose
// time is not after such an event's was not caused by it.
inline std::uint64_t raceClock = 0;
// The next send is itself such an event, so the clocks of both its ends must pass it.
inline bool nextNoteTicks = false;
// Counts the calls by which this rank may have learnt what another has done.
inline std::uint64_t newsHeard = 0;

void beginNotes();
// `peer` is a rank of the communicator.
void sendNote(const Comm& comm, int peer, int tag, Note note);
// For a send that has failed, or may be cancelled.
void voidChannel(const Comm& comm, int peer, int tag);
// Stops the checks of one channel that this rank receives on.
void distrust(const Channel& channel);
bool isTrusted(const Channel& channel);

// Does what it can of the work for the next note, while the rank would only wait.
void prepareForNote();
// Takes in the notes that have arrived, and gives how many there have been so far.
std::uint64_t takeInNotes();
// Removes the note that has `skipped` others before it. If threads may have changed the order, it prefers one
// of that many bytes. Nothing if none comes for some seconds.
std::optional<Note> takeNote(const Channel& channel, std::size_t skipped, std::int64_t bytes);

// Every rank calls it once. It gives the notes that nobody has taken.
std::vector<Note> endNotes();

// Keeps a send of our own, and the memory that it reads, until it is complete.
void keepSending(Word request, std::unique_ptr<char[]> memory);
bool hasManyKeptSends();

} // namespace rankdbg::check
