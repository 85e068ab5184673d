// Matches each receive with the note of its message, and compares the two.
//
// Receives get their messages in the order of their posting, whatever the order of their completion. So a
// receive's note comes after those of the earlier receives that are pending on the same channel.
#pragma once

#include "checks/mpi/data/regions.hpp"
#include "checks/mpi/messages/notes.hpp"

#include <list>

namespace rankdbg::check {

// A communicator, a peer in it, and a tag.
struct Envelope {
    CommPtr comm;
    int peer = 0;
    int tag = 0;

    // False for MPI_PROC_NULL, and where no notes are exchanged.
    [[nodiscard]] bool hasNotes() const { return comm->id != 0 && peer != library.abi.procNull; }
};

// The peer is the argument at `peerAt`, and the tag the next. Nothing, with a finding, if one is invalid.
std::optional<Envelope> useEnvelope(Call& call, const CommPtr& comm, int peerAt, bool receives);

struct Receive {
    Envelope asked;
    Id id;
    const Site* site;
    std::optional<Amount> room; // unknown for a matched probe until its receive
    Pattern::Ptr pattern;
    std::uint64_t order = 0;
    std::uint64_t notesBefore = 0; // how many had arrived when it was posted
    bool cancelling = false;
    std::optional<Channel> matched;
    std::int64_t bytes = -1; // unknown if it has failed
    std::optional<Note> note;
    std::list<std::shared_ptr<Receive>>::iterator place;

    void expect(const Region& region) {
        room = region.amount();
        pattern = region.type->pattern;
    }
};
using ReceivePtr = std::shared_ptr<Receive>;

ReceivePtr postReceive(const Call& call, const Envelope& asked, const Region* region);
// `status` is that of the finished receive, or null if MPI does not give it.
void finishReceive(const Call& call, const ReceivePtr& receive, const void* status, bool failed);
// For a receive whose note was taken before its datatype was known.
void compareWithNote(const Call& call, const Receive& receive);

// Reports the messages that nobody has received. Every rank calls it once.
void endMessages(const Call& call);

} // namespace rankdbg::check
