// Sends, receives and probes.

#include "preload/communicators.hpp"
#include "preload/invocation.hpp"

namespace rankdbg::preload {
namespace {

using mpi::Kind;
using mpi::Role;

// In every call, the tag is the argument after the peer. The caller holds a Lock.
mpi::Call envelope(const Invocation& call, int peerAt) {
    const int peer = call.integer(peerAt);
    const int tag = call.integer(peerAt + 1);
    return {.site = call.site,
            .peer = peer >= 0                       ? peer
                    : peer == library.abi.anySource ? mpi::any
                                                    : mpi::nobody,
            .tag = tag == library.abi.anyTag ? mpi::any : tag,
            .comm = commOf(mpi::Object::Comm, call.handle(call.spec().on)),
            .id = call.id};
}

mpi::Operation* begin(Kind kind, const mpi::Call& what, std::int64_t bytes) {
    mpi::Operation* operation = what.peer != mpi::nobody ? addOperation(kind, what, bytes) : nullptr;
    if (operation != nullptr) {
        activate(*operation);
    }
    return operation;
}

mpi::Operation* beginBlocking(Kind kind, const mpi::Call& what, std::int64_t bytes, mpi::Thread& thread) {
    mpi::Operation* operation = begin(kind, what, bytes);
    if (operation != nullptr) {
        waitFor(*operation, thread);
    }
    return operation;
}

// Runs a blocking call that has been entered. Either operation may be null.
int block(Invocation& call, mpi::Operation* send, mpi::Operation* receive, int statusAt) {
    Status spare;
    if (receive != nullptr && isWildcard(receive->call)) {
        call.demandStatus(statusAt, &spare);
    }
    const int status = call.forward();
    const Change change;
    if (status != 0) {
        noteGap(mpi::Gap::Failure);
    } else if (receive != nullptr && call.id != mpi::CallId::Probe) {
        countMatch(receive->call, call.pointer(statusAt));
    }
    if (receive != nullptr) {
        removeOperation(*receive);
    }
    if (send != nullptr) {
        removeOperation(*send);
    }
    leave(*call.thread);
    return status;
}

// The request is recorded once the call has returned it. Until then the rank counts as able to act.
int post(Invocation& call, Kind kind) {
    enter(*call.thread, {.site = call.site, .id = call.id}, false);
    const int status = call.forward();
    const auto bytes = status == 0 ? bytesOf(call, 1) : 0;
    const Change change;
    leave(*call.thread);
    const auto what = envelope(call, 3);
    remember(what);
    if (status != 0) {
        noteGap(mpi::Gap::Failure);
    } else if (auto* operation = what.peer != mpi::nobody ? addOperation(kind, what, bytes) : nullptr) {
        const auto role = call.spec().role;
        operation->persistent = role == Role::PrepareSend || role == Role::PrepareReceive;
        if (!operation->persistent) {
            activate(*operation);
        }
        bindRequest(handleAt(call.pointer(call.spec().made)), *operation);
    }
    return status;
}

int postExchange(Invocation& call, int sourceAt, std::int64_t sendBytes, std::int64_t receiveBytes) {
    enter(*call.thread, {.site = call.site, .id = call.id}, false);
    const int status = call.forward();
    const Change change;
    leave(*call.thread);
    const auto from = envelope(call, sourceAt);
    remember(from);
    // MPICH 4.0 leaves this request's status empty, so a wildcard's match cannot be counted.
    if (status != 0 || (from.peer != mpi::nobody && isWildcard(from))) {
        noteGap(status != 0 ? mpi::Gap::Failure : mpi::Gap::Untraceable);
        return status;
    }
    if (mpi::Operation* send = begin(Kind::Send, envelope(call, 3), sendBytes)) {
        removeOperation(*send);
    }
    if (mpi::Operation* receive = begin(Kind::Receive, from, receiveBytes)) {
        bindRequest(handleAt(call.pointer(call.spec().made)), *receive);
    }
    return status;
}

int tryProbe(Invocation& call) {
    mpi::Call what;
    {
        const Lock lock;
        what = envelope(call, 0);
        enter(*call.thread, what, false);
    }
    const bool takes = call.id == mpi::CallId::Improbe;
    Status spare;
    if (takes) {
        call.demandStatus(5, &spare);
    }
    const int status = call.forward();
    if (status == 0 && *call.pointer<int>(3) != 0) {
        const Change change;
        remember(what);
        if (takes && what.peer != mpi::nobody) {
            countMatch(what, call.pointer(5));
        }
    }
    leave(*call.thread);
    return status;
}

} // namespace

std::int64_t bytesOf(const Invocation& call, int countAt) {
    const auto count = call.large ? static_cast<std::int64_t>(call.word(countAt)) : call.integer(countAt);
    const Word type = call.handle(countAt + 1);
    if (count <= 0 || type == library.datatypeNull || type == 0 || library.typeSize == nullptr) {
        return 0;
    }
    if (const auto freed = __atomic_load_n(&typesFreed, __ATOMIC_RELAXED);
        type != self.type || freed != self.typesFreed) {
        self.type = type;
        self.typesFreed = freed;
        library.typeSize(type, &self.typeSize);
    }
    std::int64_t bytes = 0;
    return __builtin_mul_overflow(count, self.typeSize, &bytes) ? 0 : bytes;
}

void countMatch(const mpi::Call& posted, const void* status) {
    mpi::Call receive{.peer = posted.peer, .tag = posted.tag, .comm = posted.comm};
    if (isWildcard(receive)) {
        const auto* fields = static_cast<const int*>(status) + library.abi.sourceOffset / sizeof(int);
        receive.peer = fields[0];
        receive.tag = fields[1];
    }
    countReceived(receive);
}

int recordTransfer(Invocation& call) {
    const auto role = call.spec().role;
    const auto kind = role == Role::Send || role == Role::PrepareSend ? Kind::Send : Kind::Receive;
    if (call.spec().made >= 0) {
        return post(call, kind);
    }
    const auto bytes = bytesOf(call, 1);
    mpi::Operation* operation = nullptr;
    {
        const Change change;
        const auto what = envelope(call, 3);
        enter(*call.thread, what, true);
        operation = beginBlocking(kind, what, bytes, *call.thread);
    }
    return kind == Kind::Send ? block(call, operation, nullptr, 6) : block(call, nullptr, operation, 6);
}

int recordExchange(Invocation& call) {
    const int sourceAt = call.spec().on - 2;
    const bool replaces = sourceAt == 5;
    const auto sendBytes = bytesOf(call, 1);
    const auto receiveBytes = replaces ? sendBytes : bytesOf(call, 6);
    if (call.spec().made >= 0) {
        return postExchange(call, sourceAt, sendBytes, receiveBytes);
    }
    mpi::Operation* send = nullptr;
    mpi::Operation* receive = nullptr;
    {
        const Change change;
        const auto from = envelope(call, sourceAt);
        enter(*call.thread, from, true);
        send = beginBlocking(Kind::Send, envelope(call, 3), sendBytes, *call.thread);
        receive = beginBlocking(Kind::Receive, from, receiveBytes, *call.thread);
    }
    return block(call, send, receive, call.spec().on + 1);
}

int recordProbe(Invocation& call) {
    if (call.spec().role == Role::TryProbe) {
        return tryProbe(call);
    }
    mpi::Operation* probe = nullptr;
    {
        const Change change;
        const auto what = envelope(call, 0);
        enter(*call.thread, what, true);
        probe = beginBlocking(Kind::Probe, what, 0, *call.thread);
    }
    return block(call, nullptr, probe, call.id == mpi::CallId::Probe ? 3 : 4);
}

} // namespace rankdbg::preload
