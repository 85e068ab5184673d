// The locks of one-sided communication. A lock is an operation from the call that asks for it until the call
// that gives it up has returned.

#include "preload/communicators.hpp"
#include "preload/invocation.hpp"

namespace rankdbg::preload {
namespace {

using mpi::CallId;

// The window and the target. The caller holds a Lock.
mpi::Call lockCall(const Invocation& call) {
    const int windowAt = call.spec().on;
    const bool all = windowAt == 0 || call.id == CallId::Win_lock_all;
    const int target = all ? mpi::any : call.integer(call.id == CallId::Win_lock ? 1 : 0);
    return {.site = call.site,
            .peer = all || target >= 0 ? target : mpi::nobody,
            .comm = commOf(mpi::Object::Window, call.handle(windowAt)),
            .id = call.id};
}

template <class Visit>
void forEachLock(const mpi::Call& on, Visit visit) {
    for (int row = 0; row < records->operations.used; ++row) {
        auto& lock = records->operations[row];
        if (lock.kind == mpi::Kind::Lock && lock.call.comm == on.comm &&
            (on.peer == mpi::any || lock.call.peer == mpi::any || lock.call.peer == on.peer)) {
            visit(lock);
        }
    }
}

// Under a Change, which will end at the next even version.
void extendWindowCalls() {
    if (records->windowCallsTo + 1 != records->version) {
        records->windowCallsFrom = records->version;
    }
    records->windowCallsTo = records->version + 1;
}

} // namespace

int recordLock(Invocation& call) {
    const auto role = call.spec().role;
    mpi::Call what;
    mpi::Operation* asked = nullptr;
    {
        const Change change;
        extendWindowCalls();
        what = lockCall(call);
        what.tag =
            call.id == CallId::Win_lock && call.integer(0) == library.abi.lockExclusive ? mpi::exclusive : 0;
        enter(*call.thread, what, true);
        const bool known = what.comm != mpi::unknownComm && what.peer != mpi::nobody;
        if (known && role == mpi::Role::Lock &&
            (call.integer(call.spec().on - 1) & library.abi.modeNoCheck) == 0) {
            asked = addOperation(mpi::Kind::Lock, what, 0);
        }
        if (asked != nullptr) {
            activate(*asked);
            waitFor(*asked, *call.thread);
        } else if (known && role != mpi::Role::Lock) { // MPI may put off taking a lock until now
            forEachLock(what, [&](mpi::Operation& lock) { waitFor(lock, *call.thread); });
        }
        call.thread->opaque = asked == nullptr;
    }
    const int status = call.forward();
    const Change change;
    extendWindowCalls();
    if (status != 0) {
        noteGap(mpi::Gap::Failure);
    }
    if (role == mpi::Role::Unlock && what.peer != mpi::nobody) {
        forEachLock(what, removeOperation);
    }
    leave(*call.thread);
    return status;
}

} // namespace rankdbg::preload
