// Writes the rank's records. Whatever changes them runs under a Change.
#pragma once

#include "rank_abi/mpi_records.hpp"

#include <sched.h>

namespace rankdbg::preload {

using Word = std::uintptr_t;

// The shared memory is mapped over this object, so that no call has to load the records' address. It is
// aligned for any page size. It is a union, or the records' default values would add 5 MB to the library.
union alignas(65536) RecordsRoom {
    char nothing = 0;
    mpi::Records records;
};
inline RecordsRoom recordsRoom{};
inline constexpr mpi::Records* records = &recordsRoom.records;
inline bool recording = false;

struct ThreadState {
    Word outerFrame;       // of the wrapper whose call is in progress
    mpi::Site fortranSite; // the caller of the Fortran binding in progress
    mpi::Thread* record;
    int row; // of that record
    // The last datatype that was used and its size, which stay valid until any datatype is freed.
    Word type;
    std::int64_t typeSize;
    std::uint64_t typesFreed;
};
[[gnu::tls_model("initial-exec")]] inline thread_local ThreadState self{};

// Keeps other threads out of the records. A rank with one thread in MPI pays for no atomic instruction.
class Lock {
public:
    Lock() : held_(records->concurrent) {
        while (held_ && __atomic_test_and_set(&flag, __ATOMIC_ACQUIRE)) {
            ::sched_yield();
        }
    }
    ~Lock() {
        if (held_) {
            __atomic_clear(&flag, __ATOMIC_RELEASE);
        }
    }
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;

private:
    static inline bool flag = false;
    bool held_;
};

// A Lock that also tells the agent that a copy taken meanwhile is torn, and that the rank has made progress.
class Change {
public:
    Change() {
        __atomic_store_n(&records->version, records->version | 1U, __ATOMIC_RELAXED);
        __atomic_thread_fence(__ATOMIC_RELEASE);
    }
    ~Change() { __atomic_store_n(&records->version, (records->version | 1U) + 1, __ATOMIC_RELEASE); }
    Change(const Change&) = delete;
    Change& operator=(const Change&) = delete;

private:
    Lock lock_;
};

inline void noteGap(mpi::Gap gap) {
    records->gap = records->gap == mpi::Gap::None ? gap : records->gap;
}

// The calling thread's record, or null if the table is full. The caller must not hold a Change.
[[gnu::noinline]] mpi::Thread* threadRecord();

// Copies field by field, since a wide load of what narrow stores have just written stalls the processor.
inline void copy(mpi::Call& to, const mpi::Call& from) {
    to.site = from.site;
    to.peer = from.peer;
    to.tag = from.tag;
    to.comm = from.comm;
    to.id = from.id;
}

inline void remember(const mpi::Call& call) {
    copy(records->recent[records->calls++ % records->recent.size()], call);
}

// Entering a call that does not block needs no Change, since no proof of a deadlock rests on such a call.
inline void enter(mpi::Thread& thread, const mpi::Call& call, bool blocking) {
    copy(thread.call, call);
    ++thread.serial;
    thread.inside = true;
    thread.blocking = blocking;
    thread.opaque = false;
    if (blocking) {
        remember(call);
    }
}

inline void leave(mpi::Thread& thread) {
    thread.inside = false;
}

inline void waitFor(mpi::Operation& operation, const mpi::Thread& thread) {
    operation.thread = self.row;
    operation.serial = thread.serial;
}

// Gives null if the table of operations is full.
mpi::Operation* addOperation(mpi::Kind kind, const mpi::Call& call, std::int64_t bytes);
void activate(mpi::Operation& operation);
void removeOperation(mpi::Operation& operation);

void bindRequest(Word request, mpi::Operation& operation);
mpi::Operation* operationOf(Word request);

void countReceived(const mpi::Call& from);
void forgetChannels(int comm);

} // namespace rankdbg::preload
