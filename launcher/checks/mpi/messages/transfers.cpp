// The calls that start sends and receives.

#include "checks/mpi/holds.hpp"
#include "checks/mpi/messages/requests.hpp"
#include "checks/mpi/threads.hpp"

namespace rankdbg::check {
namespace {

// No library buffers more by default, so a larger send waits for its receive anyway.
constexpr std::int64_t mostBuffered = 64 * 1024;

std::int64_t attachedBytes = 0;
bool buffersOfComms = false;

std::optional<Transfer> useTransfer(Call& call, const CommPtr& comm, RegionAt at, int peerAt, bool receives,
                                    bool kept) {
    const auto envelope = useEnvelope(call, comm, peerAt, receives);
    const auto region =
        describeRegion(call, call.word(at.buffer), call.count(at.count), call.handle(at.type), receives);
    if (!envelope || !region) {
        if (envelope && !receives && envelope->hasNotes() &&
            !call.tolerant) { // MPI may send something all the same
            voidChannel(*comm, envelope->peer, envelope->tag);
        }
        return std::nullopt;
    }
    const auto role = call.spec().role;
    if (envelope->peer != library.abi.procNull) {
        checkMemory(call, *region, kept);
        if (role != mpi::Role::PrepareSend && role != mpi::Role::PrepareReceive) {
            checkAgainstLoans(call, *region);
        }
    }
    return Transfer{*envelope, *region};
}

// Whether MPI is going to refuse the call, and give the program the error.
bool isRefused(const Call& call) {
    return call.invalid && call.tolerant;
}

int forwardSend(Call& call, const std::optional<Transfer>& transfer) {
    const int status = call.forward();
    if (status != 0 && transfer && transfer->envelope.hasNotes()) {
        voidChannel(*transfer->envelope.comm, transfer->envelope.peer, transfer->envelope.tag);
    }
    return status;
}

// Sends a copy synchronously. So the send can be let go at any time, and leave the program its buffer.
int startHeld(const Transfer& transfer, std::unique_ptr<char[]>& copy, void* request) {
    const auto& [envelope, region] = transfer;
    copy = std::make_unique_for_overwrite<char[]>(static_cast<std::size_t>(region.bytes()) + 1);
    packInto(copy.get(), region);
    return real<"PMPI_Issend">(copy.get(), static_cast<int>(region.bytes()), library.packed, envelope.peer,
                               envelope.tag, envelope.comm->handle, request);
}

int sendHeld(const Call& call, const Transfer& transfer) {
    std::unique_ptr<char[]> copy;
    Word request = 0;
    const int status = startHeld(transfer, copy, &request);
    if (status == 0 && !holdUntil(call, [&] { return isDone(request); },
                                  {call.id, *call.site, transfer.region.bytes() == 0})) {
        keepSending(request, std::move(copy));
    }
    return status;
}

void checkAttachedRoom(Call& call, const Transfer& transfer) {
    const auto bytes = transfer.region.bytes();
    if (bytes > attachedBytes && !buffersOfComms && transfer.envelope.peer != library.abi.procNull) {
        call.reject(
            [&] {
                return format("sends %ld bytes, but MPI_Buffer_attach has given it room for %ld.", bytes,
                              attachedBytes);
            },
            Kind::BufferSize);
    }
}

void lendIfAlone(const Call& call, Request& request, const Transfer& transfer) {
    if (request.sharers == 0 && transfer.envelope.peer != library.abi.procNull) {
        request.loans.lend(call, transfer.region, handleAt(call.pointer(call.spec().made)));
    }
}

} // namespace

int checkSend(Call& call) {
    const int requestAt = call.spec().made;
    const bool prepares = call.spec().role == mpi::Role::PrepareSend;
    const auto comm = useComm(call, 5);
    const auto transfer = useTransfer(call, comm, {0, 1, 2}, 3, false, requestAt >= 0);
    if (requestAt >= 0 && !useRequestSlot(call, requestAt)) {
        return call.forward();
    }
    if (transfer && (call.id == Id::Bsend || call.id == Id::Ibsend)) {
        checkAttachedRoom(call, *transfer);
    }
    if (transfer && !prepares) {
        announce(call, call.id, *transfer);
    }
    newsHeard += call.spec().needs == mpi::Needs::All ? 1 : 0;
    const bool small = (call.id == Id::Send || call.id == Id::Isend) && transfer && !call.invalid &&
                       transfer->envelope.hasNotes() && transfer->region.bytes() <= mostBuffered;
    const bool held =
        small && mayHoldSend(call) && !hasManyKeptSends() && isReadable(transfer->region, *call.site);
    const auto number = small ? ++smallSends : 0;
    latestLetGo = small && !held ? number : latestLetGo;
    if (requestAt < 0) {
        return held ? sendHeld(call, *transfer) : forwardSend(call, transfer);
    }
    std::unique_ptr<char[]> copy;
    const int status = held       ? startHeld(*transfer, copy, call.pointer(requestAt))
                       : prepares ? call.forward()
                                  : forwardSend(call, transfer);
    if (status != 0) {
        return status;
    }
    Request& request = addRequest(call, requestAt, prepares);
    if (request.sharers > 0 && copy) { // it is complete already
        return status;
    }
    request.heldCopy = std::move(copy);
    request.heldNumber = number;
    request.transfer = request.sharers == 0 ? transfer : std::nullopt;
    if (transfer && !prepares) {
        lendIfAlone(call, request, *transfer);
    }
    return status;
}

int checkReceive(Call& call) {
    const int requestAt = call.spec().made;
    const bool prepares = call.spec().role == mpi::Role::PrepareReceive;
    const auto comm = useComm(call, 5);
    const auto transfer = useTransfer(call, comm, {0, 1, 2}, 3, true, requestAt >= 0);
    if (requestAt >= 0 ? !useRequestSlot(call, requestAt)
                       : library.abi.statusIgnore != 0 && !call.require(6, "the status")) {
        return call.forward();
    }
    const bool posts = transfer && !prepares && !isRefused(call);
    const auto receive = posts ? postReceive(call, transfer->envelope, &transfer->region) : nullptr;
    Status spare{};
    if (requestAt < 0) {
        call.demandStatus(6, &spare);
    }
    Loans whileWaiting; // for other threads to meet
    if (receive && requestAt < 0 && library.threadLevel == library.abi.threadMultiple) {
        whileWaiting.lend(call, transfer->region);
        lingerAmongThreads(call);
    }
    const int status = call.forward();
    whileWaiting.forget();
    if (receive && (requestAt < 0 || status != 0)) {
        finishReceive(call, receive, requestAt < 0 ? call.pointer(6) : nullptr, status != 0);
    } else if (requestAt >= 0 && status == 0) {
        Request& request = addRequest(call, requestAt, prepares);
        request.receive = receive;
        request.transfer = prepares ? transfer : std::nullopt;
        if (posts) {
            lendIfAlone(call, request, *transfer);
        }
    }
    return status;
}

int checkExchange(Call& call) {
    const int commAt = call.spec().on;
    const int requestAt = call.spec().made;
    const bool replaces = commAt == 7;
    const bool later = requestAt >= 0;
    const auto comm = useComm(call, commAt);
    const auto out = useTransfer(call, comm, {0, 1, 2}, 3, false, later);
    const auto in =
        useTransfer(call, comm, replaces ? RegionAt{0, 1, 2} : RegionAt{5, 6, 7}, commAt - 2, true, later);
    if (out && in && !replaces && out->envelope.peer != library.abi.procNull &&
        in->envelope.peer != library.abi.procNull) {
        checkApart(call, out->region, in->region, "Use MPI_Sendrecv_replace, or two buffers.");
    }
    if (later && !useRequestSlot(call, requestAt)) {
        return call.forward();
    }
    if (out) {
        announce(call, call.id, *out);
    }
    const auto receive = in && !isRefused(call) ? postReceive(call, in->envelope, &in->region) : nullptr;
    Status spare{};
    if (!later) {
        call.demandStatus(commAt + 1, &spare);
    }
    const int status = isRefused(call) ? forwardSend(call, out) : call.forward();
    if (receive && (!later || status != 0)) {
        finishReceive(call, receive, later ? nullptr : call.pointer(commAt + 1), status != 0);
    } else if (later && status == 0) {
        Request& request = addRequest(call, requestAt);
        request.receive = receive;
        for (const auto& transfer : {replaces ? std::nullopt : out, in}) {
            if (transfer) {
                lendIfAlone(call, request, *transfer);
            }
        }
    }
    return status;
}

int checkAttach(Call& call) {
    constexpr Word automatic = 4096; // MPI_BUFFER_AUTOMATIC is a small number, or close to the largest
    if (call.id == Id::Buffer_attach) {
        checkBytes(call, call.word(0), call.count(1), true);
    }
    const int status = checkByLetters(call);
    if (status == 0 && call.id == Id::Comm_attach_buffer) {
        buffersOfComms = true;
    } else if (status == 0) {
        attachedBytes = call.id == Id::Buffer_detach               ? 0
                        : call.word(0) + automatic < 2 * automatic ? INT64_MAX
                                                                   : call.count(1);
    }
    return status;
}

} // namespace rankdbg::check
