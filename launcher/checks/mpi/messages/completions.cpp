// The calls that wait for requests or test them.

#include "checks/mpi/collectives/votes.hpp"
#include "checks/mpi/holds.hpp"
#include "checks/mpi/messages/requests.hpp"

namespace rankdbg::check {
namespace {

// The positions of a call's arguments. Those that it lacks are -1.
struct Form {
    int requests;
    int flag;
    int index; // or the count of indices, which follow it
    int statuses;
    bool oneStatus;
};

Form formOf(Id id) {
    switch (id) {
    case Id::Wait:
        return {0, -1, -1, 1, true};
    case Id::Test:
        return {0, 1, -1, 2, true};
    case Id::Waitall:
        return {1, -1, -1, 2, false};
    case Id::Testall:
        return {1, 2, -1, 3, false};
    case Id::Waitany:
        return {1, -1, 2, 3, true};
    case Id::Testany:
        return {1, 3, 2, 4, true};
    default:
        return {1, -1, 2, 4, false};
    }
}

// MPI may give a handle to another thread as soon as it has completed the request. So all that is needed
// afterwards is taken out of the request for the time of the call.
struct Pending {
    int index;
    Word handle;
    Request* request;
    ReceivePtr receive;
    std::unique_ptr<char[]> heldCopy;
    std::shared_ptr<Ballot> ballot;
    Loans loans;
    bool shared;
    bool replaced = false; // by a request that is complete
};

bool isComplete(Word request) {
    int done = 0;
    return real<"PMPI_Request_get_status">(request, &done, library.abi.statusIgnore) != 0 || done != 0;
}

// It stands in for a held send that is let go, which the library would have completed by now.
Word completedRequest() {
    Word request = 0;
    real<"PMPI_Isend">(nullptr, 0, library.byte, library.abi.procNull, 0, library.twin, &request);
    return request;
}

std::vector<Pending> collect(Call& call, const void* handles, int count) {
    std::vector<Pending> pending;
    for (int index = 0; index < count; ++index) {
        const Word handle = handleAt(handles, index);
        Request* request = useRequest(call, handle);
        if (request == nullptr || request->state != Request::State::Active) {
            continue;
        }
        if (request->completing != nullptr && request->sharers == 0) {
            const bool twice = request->completing == &call;
            call.error(
                twice ? Kind::RequestMisuse : Kind::ThreadMisuse,
                [&] {
                    return format(
                        twice ? "%s gets one request twice, which was started{at}."
                              : "%s gets a request that another thread is completing, which was started{at}.",
                        call.name());
                },
                {"started", request->latest->key});
            continue;
        }
        // A shared handle is never freed, so no thread gets it anew.
        request->completing = request->sharers == 0 ? &call : nullptr;
        pending.push_back({index, handle, request, std::move(request->receive), std::move(request->heldCopy),
                           std::move(request->ballot), std::move(request->loans), request->sharers > 0});
    }
    return pending;
}

void prepare(const Call& call, Pending& one, void* handles, bool waitsForAll) {
    const auto complete = [&] { return isComplete(one.handle); };
    if (one.ballot && waitsForAll) { // or a mismatch would hang in the wait
        pollUntil([&] { return isCounted(call, *one.ballot) || complete(); });
    } else if (one.ballot) {
        isCounted(call, *one.ballot);
    }
    const bool empty = one.request->transfer && one.request->transfer->region.bytes() == 0;
    if (one.heldCopy && !(waitsForAll && !one.request->cancelled && one.request->heldNumber > latestLetGo &&
                                  !one.request->site->unheld
                              ? holdUntil(call, complete, {Id::Isend, *one.request->site, empty})
                              : complete())) {
        one.replaced = true;
        latestLetGo = std::max(latestLetGo, one.request->heldNumber);
        setHandleAt(handles, one.index, completedRequest());
    }
}

// The number of the request's status, or nothing if the call has not completed it.
std::optional<int> statusNumber(const Call& call, const Form& form, int index) {
    if (form.flag >= 0 && *call.pointer<int>(form.flag) == 0) {
        return std::nullopt;
    }
    if (form.index < 0 || form.oneStatus) {
        return form.index < 0                            ? std::optional(index)
               : *call.pointer<int>(form.index) == index ? std::optional(0)
                                                         : std::nullopt;
    }
    const int* first = call.pointer<int>(form.index + 1);
    const int* last = first + std::max(*call.pointer<int>(form.index), 0);
    const int* found = std::find(first, last, index);
    return found != last ? std::optional(static_cast<int>(found - first)) : std::nullopt;
}

void putBack(Pending& one, void* handles) {
    if (one.replaced) {
        Word standIn = handleAt(handles, one.index);
        isDone(standIn);
        setHandleAt(handles, one.index, one.handle);
    }
    one.request->completing = nullptr;
    one.request->receive = std::move(one.receive);
    one.request->heldCopy = std::move(one.heldCopy);
    one.request->ballot = std::move(one.ballot);
    one.request->loans = std::move(one.loans);
}

void conclude(const Call& call, Pending& one, const void* status, bool failed) {
    if (one.receive) {
        finishReceive(call, one.receive, status, failed);
    }
    if (one.ballot) {
        concludeVote(call, *one.ballot);
    }
    one.loans.giveBack(call, one.receive && one.receive->note ? std::optional(one.receive->note->clock)
                                                              : std::nullopt);
    if (one.replaced) {
        keepSending(one.handle, std::move(one.heldCopy));
    }
}

} // namespace

int checkCompletion(Call& call) {
    const Form form = formOf(call.id);
    const int count = form.requests == 0 ? 1 : call.integer(0);
    if (!checkArguments(call, form.requests == 0 ? "*"
                              : count > 0        ? "i*"
                                                 : "i") ||
        (form.flag >= 0 && !call.require(form.flag, "the flag")) ||
        (form.index >= 0 && !call.require(form.index, "the index"))) {
        return call.forward();
    }
    void* handles = call.pointer(form.requests);
    if (count > 1 && !call.fortran) { // a binding passes arrays of its own
        checkBytes(call, call.word(form.requests), count * static_cast<std::int64_t>(library.abi.handleSize),
                   true);
        checkBytes(call, call.word(form.statuses),
                   call.id == Id::Waitall || call.id == Id::Testall
                       ? count * static_cast<std::int64_t>(library.abi.statusSize)
                       : 0,
                   true);
    }
    auto pending = collect(call, handles, count);
    std::vector<Status> spare;
    if (call.word(form.statuses) == library.abi.statusIgnore &&
        std::ranges::any_of(pending, [](const Pending& one) { return one.receive != nullptr; })) {
        spare.resize(form.oneStatus ? 1 : static_cast<std::size_t>(count));
        call.demandStatus(form.statuses, spare.data());
    }
    for (auto& one : pending) {
        prepare(call, one, handles, call.id == Id::Wait || call.id == Id::Waitall);
    }
    const int error = call.forward();
    // After a failure MPI may have left requests pending, and the flags unset.
    std::vector<std::pair<Pending*, const void*>> completed;
    for (auto& one : pending) {
        const bool freed = handleAt(handles, one.index) == library.requestNull;
        const bool ours = one.request->completing == &call;
        auto number =
            error == 0 || form.index >= 0 ? statusNumber(call, form, one.index) : std::optional(one.index);
        if (error != 0 && !freed && !(ours && one.request->persistent && (count == 1 || form.flag < 0))) {
            number.reset();
        }
        if (!number && !freed) {
            putBack(one, handles);
            continue;
        }
        if (ours || one.shared) {
            one.request->completing = nullptr;
            retire(call, *one.request, freed);
        }
        completed.emplace_back(&one, number && one.receive
                                         ? call.pointer<char>(form.statuses) +
                                               static_cast<std::size_t>(*number) * library.abi.statusSize
                                         : nullptr);
    }
    // Only now, since this may let other threads in.
    for (const auto& [one, status] : completed) {
        conclude(call, *one, status, error != 0);
    }
    return error;
}

// Once MPI has said that an operation is complete, the program may use its buffer.
int checkPeek(Call& call) {
    Request* request = checkArguments(call, lettersOf(call.id)) ? useRequest(call, call.handle(0)) : nullptr;
    const bool replaced = request != nullptr && request->heldCopy;
    Word standIn = replaced ? completedRequest() : 0;
    call.word(0) = replaced ? standIn : call.word(0);
    const int status = call.forward();
    if (replaced) {
        latestLetGo = std::max(latestLetGo, request->heldNumber);
        isDone(standIn);
    }
    if (request != nullptr && status == 0 && *call.pointer<int>(1) != 0) {
        request->loans.giveBack(call);
    }
    return status;
}

} // namespace rankdbg::check
