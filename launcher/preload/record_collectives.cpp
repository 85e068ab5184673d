// Collectives on communicators, files and windows, and the calls that make and free those.

#include "preload/communicators.hpp"
#include "preload/invocation.hpp"

namespace rankdbg::preload {
namespace {

using mpi::Object;
using mpi::Role;

struct Target {
    Object object;
    Word handle;
};

Target targetOf(const Invocation& call) {
    const int at = call.spec().on;
    switch (call.spec().role) {
    case Role::OnFile:
    case Role::AloneOnFile:
        return {Object::File, call.word(at)};
    case Role::CloseFile:
        return {Object::File, call.word(at) != 0 ? *call.pointer<Word>(at) : 0};
    case Role::OnWindow:
    case Role::Epoch:
        return {Object::Window, call.handle(at)};
    case Role::FreeWindow:
        return {Object::Window, call.word(at) != 0 ? handleAt(call.pointer(at)) : 0};
    default:
        return {Object::Comm, call.handle(at)};
    }
}

// Which argument of a non-blocking call is its request. Gives -1 for a call that blocks.
int requestPosition(const mpi::CallSpec& spec) {
    return spec.role == Role::PostDup                                   ? spec.made + 1
           : spec.role == Role::Collective || spec.role == Role::OnFile ? spec.made
                                                                        : -1;
}

// Records the file, window or duplicate communicator that the call has made. The caller holds a Change.
void noteTwin(const Invocation& call, const mpi::Call& what, bool succeeded) {
    const auto& spec = call.spec();
    if (spec.role == Role::OpenFile) {
        addTwin(Object::File, succeeded ? *call.pointer<Word>(spec.made) : 0, what, call.pointer<char>(1));
    } else if (spec.role == Role::MakeWindow || spec.role == Role::PostDup) {
        addTwin(spec.role == Role::PostDup ? Object::Comm : Object::Window,
                succeeded ? handleAt(call.pointer(spec.made)) : 0, what, nullptr);
    }
}

// The size that all members must agree on, or -1.
std::int64_t commonBytes(const Invocation& call, const Target& target) {
    if (mpi::equalCountAt(call.id, true) < 0) {
        return -1;
    }
    {
        const Lock lock;
        const int comm = commOf(target.object, target.handle);
        if (comm == mpi::unknownComm || records->comms[comm].remote.count != 0) {
            return -1;
        }
    }
    int rank = -1;
    if (mpi::equalCountAt(call.id, true) != mpi::equalCountAt(call.id, false) &&
        library.commRank(target.handle, &rank) != 0) {
        return -1;
    }
    return bytesOf(call, mpi::equalCountAt(call.id, rank >= 0 && rank == call.integer(call.spec().root)));
}

// MPI leaves it to the program to order one communicator's collectives among its threads.
void noteClash(const mpi::Call& what) {
    auto& comm = records->comms[what.comm].header;
    for (int row = 0; row < records->threads.used && !comm.clashed; ++row) {
        const mpi::Thread& other = records->threads[row];
        if (row != self.row && other.inside && other.blocking && other.call.comm == what.comm &&
            mpi::specOf(other.call.id).role == Role::Collective) {
            comm.clash = {other.call, what};
            comm.clashed = true;
        }
    }
}

} // namespace

int recordCollective(Invocation& call) {
    const auto& spec = call.spec();
    const Target target = targetOf(call);
    const int requestAt = requestPosition(spec);
    mpi::Call what{.site = call.site, .id = call.id};
    const auto bytes = commonBytes(call, target);
    mpi::Operation* operation = nullptr;
    {
        const Change change;
        what.comm = commOf(target.object, target.handle);
        // On an intercommunicator each side writes the root differently.
        if (what.comm != mpi::unknownComm && spec.root >= 0 && records->comms[what.comm].remote.count == 0) {
            what.peer = call.integer(spec.root) >= 0 ? call.integer(spec.root) : mpi::nobody;
        }
        enter(*call.thread, what, requestAt < 0);
        call.thread->opaque = spec.role == Role::Connect;
        if (what.comm != mpi::unknownComm) {
            if (records->concurrent) {
                noteClash(what);
            }
            const auto number = countCollective(what, bytes);
            operation = addOperation(mpi::Kind::Collective, what, bytes);
            if (operation != nullptr) {
                operation->number = number;
                operation->active = true;
                waitFor(*operation, *call.thread);
            }
        }
        if (spec.role == Role::CloseFile || spec.role == Role::FreeWindow) {
            releaseComm(target.object, target.handle);
        }
    }
    const int status = call.forward();
    if (spec.role == Role::MakeComm && status == 0) {
        const bool byTag = call.id == mpi::CallId::Intercomm_create;
        what.tag = byTag ? call.integer(4) : 0;
        addComm(handleAt(call.pointer(spec.made)), what, byTag);
        if (call.id == mpi::CallId::Cart_create) {
            noteCartesian(handleAt(call.pointer(spec.made)));
        }
    }
    const Change change;
    // A failed I/O call leaves no gap in the records: MPI returns such errors, and programs expect them.
    if (status != 0 && target.object != Object::File && spec.role != Role::OpenFile) {
        noteGap(mpi::Gap::Failure);
    }
    if (requestAt >= 0) {
        remember(what);
    }
    noteTwin(call, what, status == 0);
    if (operation != nullptr && spec.role == Role::PrepareCollective && status == 0) {
        operation->persistent = true;
        operation->active = false;
        bindRequest(handleAt(call.pointer(spec.made)), *operation);
    } else if (operation != nullptr && requestAt >= 0 && status == 0) {
        bindRequest(handleAt(call.pointer(requestAt)), *operation);
    } else if (operation != nullptr) {
        removeOperation(*operation);
    }
    leave(*call.thread);
    return status;
}

int recordOther(Invocation& call) {
    const bool makes = call.spec().role == Role::MakeFromGroup;
    mpi::Call what{.site = call.site, .id = call.id};
    {
        const Change change;
        if (call.spec().on >= 0) {
            const Target target = targetOf(call);
            what.comm = commOf(target.object, target.handle);
            what.tag = makes ? call.integer(2) : 0;
        }
        enter(*call.thread, what, true);
        call.thread->opaque = true;
    }
    const int status = call.forward();
    if (makes && status == 0) {
        addComm(handleAt(call.pointer(call.spec().made)), what, true);
    }
    const Change change;
    leave(*call.thread);
    return status;
}

// Freeing a communicator is not recorded as a collective: no library waits in it, and programs rely on that.
int recordCommChange(Invocation& call) {
    if (call.word(0) == 0) {
        return call.forward();
    }
    if (call.spec().role == Role::NameComm) {
        const int status = call.forward();
        const Change change;
        nameComm(commOf(Object::Comm, call.handle(0)), status == 0 ? call.pointer<char>(1) : nullptr);
        return status;
    }
    // The callbacks of the communicator's attributes may still use it, so its row is released after the call,
    // unless another thread has been given the same handle by then.
    const Word handle = handleAt(call.pointer(0));
    const auto rowNow = [handle] {
        const Lock lock;
        return commOf(Object::Comm, handle);
    };
    const int row = rowNow();
    self.fortranSite = 0;
    const int status = call.forward();
    const Change change;
    if (status == 0 && commOf(Object::Comm, handle) == row) {
        releaseComm(Object::Comm, handle);
    }
    return status;
}

} // namespace rankdbg::preload
