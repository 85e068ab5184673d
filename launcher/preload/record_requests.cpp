// The MPI_Wait and MPI_Test families, and the other calls that take a request.

#include "preload/invocation.hpp"

#include <cstdlib>

namespace rankdbg::preload {
namespace {

using mpi::CallId;
using mpi::Kind;

// Room for one T for each request of a call. Null if memory has run out.
template <class T>
class Scratch {
public:
    Scratch() = default;
    ~Scratch() {
        if (heap_ != nullptr) {
            std::free(heap_);
        }
    }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;

    T* reserve(int count) {
        if (count <= static_cast<int>(small_.size())) {
            small_[0] = {}; // or GCC cannot see that it is set before use
            return small_.data();
        }
        heap_ = std::malloc(static_cast<std::size_t>(count) * sizeof(small_) / small_.size());
        return static_cast<T*>(heap_);
    }

private:
    std::array<T, 32> small_;
    void* heap_ = nullptr;
};

// The positions of a call's arguments; -1 for an argument that the call lacks.
struct Layout {
    int requests;
    int flag;
    int completedCount;
    int indices;
    int statuses;
};

Layout layoutOf(CallId id) {
    switch (id) {
    case CallId::Wait:
        return {0, -1, -1, -1, 1};
    case CallId::Test:
        return {0, 1, -1, -1, 2};
    case CallId::Waitall:
        return {1, -1, -1, -1, 2};
    case CallId::Testall:
        return {1, 2, -1, -1, 3};
    case CallId::Waitany:
        return {1, -1, -1, 2, 3};
    case CallId::Testany:
        return {1, 3, -1, 2, 4};
    default:
        return {1, -1, 2, 3, 4};
    }
}

// The call overwrites the handles of the requests that complete, so this looks them up beforehand. Gives
// whether any of the requests needs its status.
bool awaitRequests(const Invocation& call, const void* requests, int count, mpi::Operation** operations) {
    bool needsStatus = false;
    for (int index = 0; index < count; ++index) {
        const Word request = handleAt(requests, index);
        mpi::Operation* operation = request != library.requestNull ? operationOf(request) : nullptr;
        const bool active = operation != nullptr && operation->active;
        operations[index] = active && !(operation->serial == call.thread->serial && operation->thread >= 0 &&
                                        &records->threads[operation->thread] == call.thread)
                                ? operation
                                : nullptr; // a shared handle may be given twice
        if (active) {
            waitFor(*operation, *call.thread);
            needsStatus = needsStatus || operation->cancelled || isWildcard(operation->call);
        }
        // Only the receive of an MPI_Isendrecv is recorded, so the wait may be for a send that we do not see.
        if (active ? mpi::specOf(operation->call.id).role == mpi::Role::Exchange
                   : operation == nullptr && request != library.requestNull) {
            call.thread->opaque = true;
        }
    }
    return needsStatus;
}

int completedCount(const Invocation& call, const Layout& layout, int count) {
    if (layout.flag >= 0 && *call.pointer<int>(layout.flag) == 0) {
        return 0;
    }
    if (layout.completedCount >= 0) {
        const int completed = *call.pointer<int>(layout.completedCount);
        return completed == undefined ? 0 : completed;
    }
    return layout.indices < 0 ? count : *call.pointer<int>(layout.indices) == undefined ? 0 : 1;
}

// `status` is null if none was asked for.
void complete(mpi::Operation& operation, const void* status) {
    if (operation.kind == Kind::Receive) {
        int cancelled = 0;
        if (operation.cancelled &&
            (status == nullptr || !askMpi("PMPI_Test_cancelled", status, &cancelled))) {
            noteGap(mpi::Gap::Untraceable); // another thread cancelled it during the wait
        } else if (cancelled == 0) {
            countMatch(operation.call, status);
        }
    }
    operation.active = false;
    if (!operation.persistent) {
        removeOperation(operation);
    }
}

} // namespace

int recordCompletion(Invocation& call) {
    const Layout layout = layoutOf(call.id);
    const void* requests = call.pointer(layout.requests);
    const int count = requests == nullptr ? 0 : layout.requests == 0 ? 1 : call.integer(0);
    const bool blocking = call.spec().role == mpi::Role::Wait;
    Scratch<mpi::Operation*> operationRoom;
    Scratch<Status> statusRoom;
    mpi::Operation** operations = operationRoom.reserve(count);
    bool needsStatus = false;
    const auto begin = [&] {
        enter(*call.thread, {.site = call.site, .id = call.id}, blocking);
        needsStatus = operations != nullptr && awaitRequests(call, requests, count, operations);
    };
    if (blocking) {
        const Change change;
        begin();
    } else {
        const Lock lock;
        begin();
    }
    Status* spare = needsStatus ? statusRoom.reserve(count) : nullptr;
    if (spare != nullptr) {
        call.demandStatus(layout.statuses, spare);
    }
    const int status = call.forward();
    const bool failed = status != 0 || operations == nullptr || (needsStatus && spare == nullptr);
    const int completed = failed ? 0 : completedCount(call, layout, count);
    if (!blocking && !failed && completed == 0) {
        leave(*call.thread);
        return status;
    }
    const Change change;
    if (failed) {
        noteGap(mpi::Gap::Failure);
    }
    if (!blocking) {
        remember(call.thread->call);
    }
    for (int nth = 0; nth < completed; ++nth) {
        const int index = layout.indices >= 0 ? call.pointer<int>(layout.indices)[nth] : nth;
        if (mpi::Operation* operation = operations[index]) {
            const auto offset = static_cast<std::size_t>(nth) * library.abi.statusSize;
            complete(*operation, needsStatus ? call.pointer<char>(layout.statuses) + offset : nullptr);
        }
    }
    leave(*call.thread);
    return status;
}

int recordStart(Invocation& call) {
    const bool one = call.id == CallId::Start;
    const int count = one ? 1 : call.integer(0);
    const void* requests = call.pointer(one ? 0 : 1);
    Scratch<mpi::Operation*> room;
    mpi::Operation** operations = requests != nullptr ? room.reserve(count) : nullptr;
    {
        const Lock lock;
        enter(*call.thread, {.site = call.site, .id = call.id}, false);
        for (int index = 0; operations != nullptr && index < count; ++index) {
            operations[index] = operationOf(handleAt(requests, index));
        }
    }
    const int status = call.forward();
    const Change change;
    remember(call.thread->call);
    if (status != 0 || (operations == nullptr && count > 0)) {
        noteGap(mpi::Gap::Failure);
    }
    for (int index = 0; status == 0 && operations != nullptr && index < count; ++index) {
        if (mpi::Operation* operation = operations[index]) {
            // Open MPI swaps in a new request while the old one's buffered message is still on its way.
            if (const Word request = handleAt(requests, index); operationOf(request) != operation) {
                bindRequest(request, *operation);
            }
            activate(*operation);
        }
    }
    leave(*call.thread);
    return status;
}

int recordRelease(Invocation& call) {
    if (call.pointer(0) != nullptr) {
        const Change change;
        remember({.site = call.site, .id = call.id});
        mpi::Operation* operation = operationOf(handleAt(call.pointer(0)));
        const bool receiving = operation != nullptr && operation->active && operation->kind == Kind::Receive;
        if (operation != nullptr && call.id == CallId::Cancel) {
            operation->cancelled = true;
            if (operation->kind == Kind::Send) {
                noteGap(mpi::Gap::Untraceable);
            }
        } else if (operation != nullptr) {
            // A freed receive still takes a message, but no status will say which message.
            if (receiving && (operation->cancelled || isWildcard(operation->call))) {
                noteGap(mpi::Gap::Untraceable);
            } else if (receiving) {
                countReceived(operation->call);
            }
            removeOperation(*operation);
        }
    }
    return call.forward();
}

} // namespace rankdbg::preload
