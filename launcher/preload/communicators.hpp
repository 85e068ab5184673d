// The rank's communicators, files and windows.
//
// Members agree on a communicator's id without a message: the id is a hash of the parent's id, of how many
// communicators the parent has made, and of the members. A communicator is unknown if we did not see it made,
// or if it reaches beyond MPI_COMM_WORLD.
#pragma once

#include "preload/handle_map.hpp"
#include "preload/journal.hpp"

namespace rankdbg::preload {

inline HandleMap<2 * decltype(mpi::Records::comms)::capacity> commsByHandle;
inline Word worldHandle = 0;

constexpr Word keyOf(mpi::Object object, Word handle) {
    return handle ^ static_cast<Word>(object) << 62U;
}

// The caller holds a Lock.
inline std::int16_t commOf(mpi::Object object, Word handle) {
    if (object == mpi::Object::Comm && handle == worldHandle) {
        return 0;
    }
    return static_cast<std::int16_t>(commsByHandle.find(keyOf(object, handle)));
}

// addPredefinedComms and addComm ask MPI for the members, so they take a Change themselves.
void addPredefinedComms(Word world, Word commSelf);
// `origin` is the call that made the communicator, on its parent. `byTag` is for a call that is not
// collective over a common parent, whose communicator is identified by the call's tag instead.
[[gnu::noinline]] void addComm(Word handle, const mpi::Call& origin, bool byTag);
// For a communicator that MPI_Cart_create has made. It takes a Change too.
[[gnu::noinline]] void noteCartesian(Word handle);

// The callers of the functions below hold a Change.
// Adds a communicator, file or window that has the same members as its parent.
[[gnu::noinline]] void addTwin(mpi::Object object, Word handle, const mpi::Call& origin, const char* name);
void nameComm(int comm, const char* name);
void releaseComm(mpi::Object object, Word handle);
// Gives the collective's number in its communicator's sequence.
std::uint64_t countCollective(const mpi::Call& call, std::int64_t bytes);

} // namespace rankdbg::preload
