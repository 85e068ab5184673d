// The rank's communicators, files and windows.
//
// Members agree on an id without a message: it is a hash of the parent's id, of how many the parent has
// made, and of the members. One that we did not see made, or that reaches beyond MPI_COMM_WORLD, is unknown.
#pragma once

#include "preload/handle_map.hpp"
#include "preload/journal.hpp"

namespace rankdbg::preload {

inline HandleMap<2 * decltype(mpi::Records::comms)::capacity> commsByHandle;
inline Word worldHandle = 0;

constexpr Word keyOf(mpi::Object object, Word handle) {
    return handle ^ static_cast<Word>(object) << 62U;
}

// Under a Lock.
inline std::int16_t commOf(mpi::Object object, Word handle) {
    if (object == mpi::Object::Comm && handle == worldHandle) {
        return 0;
    }
    return static_cast<std::int16_t>(commsByHandle.find(keyOf(object, handle)));
}

// These two ask MPI for the members, so they take a Change themselves.
void addPredefinedComms(Word world, Word commSelf);
// `origin` is the call that made it, on its parent. A call that is not collective over a common parent has
// a `tag` instead.
[[gnu::noinline]] void addComm(Word handle, const mpi::Call& origin, bool byTag);

// The rest run under a Change.
// With the members of its parent.
[[gnu::noinline]] void addTwin(mpi::Object object, Word handle, const mpi::Call& origin, const char* name);
void nameComm(int comm, const char* name);
void releaseComm(mpi::Object object, Word handle);
// Gives its number.
std::uint64_t countCollective(const mpi::Call& call);

} // namespace rankdbg::preload
