#include "checks/mpi/messages/requests.hpp"

#include "checks/lasting.hpp"
#include "checks/mpi/handles.hpp"
#include "checks/mpi/holds.hpp"
#include "checks/mpi/threads.hpp"

#include <map>

namespace rankdbg::check {
namespace {

using State = Request::State;

// A receive that the program has freed. We keep its handle, since only its status tells which note is its
// own.
struct Orphan {
    Word handle;
    ReceivePtr receive;
};

Lasting<std::unordered_map<Word, Request>> allRequests; // those that are gone too
Lasting<std::vector<Orphan>> orphanedReceives;

void reapOrphans(const Call& call) {
    auto orphans = std::exchange(*orphanedReceives, {});
    for (auto& orphan : orphans) {
        Status status{};
        int done = 0;
        const int error = real<"PMPI_Test">(&orphan.handle, &done, &status);
        if (done != 0 || error != 0) {
            finishReceive(call, orphan.receive, &status, error != 0);
        } else {
            orphanedReceives->push_back(std::move(orphan));
        }
    }
}

bool sends(const Request& request) {
    return request.transfer && !request.transfer->region.written;
}

void startAgain(Call& call, Word handle) {
    if (handle == library.requestNull) {
        call.reject([] { return "gets MPI_REQUEST_NULL."; }, Kind::RequestMisuse);
    }
    Request* request = useRequest(call, handle);
    if (request != nullptr && request->state == State::Active) {
        call.reject(
            [&] {
                return request->persistent ? "gets a request that is still active since its start{at}."
                                           : "gets a request that is not persistent, which was made{at}.";
            },
            Kind::RequestMisuse, {"started", request->latest->key});
    } else if (request != nullptr) {
        request->state = State::Active;
        request->latest = call.site;
        request->cancelled = false;
        if (const auto& transfer = request->transfer;
            transfer && transfer->envelope.peer != library.abi.procNull) {
            checkAgainstLoans(call, transfer->region);
            request->loans.lend(call, transfer->region, handle);
            if (sends(*request)) {
                announce(call, request->id, *transfer);
            } else if (transfer->envelope.hasNotes()) {
                request->receive = postReceive(call, transfer->envelope, &transfer->region);
                request->receive->id = request->id;
                request->receive->site = request->site;
            }
        }
    }
}

// Gives the program's handle to us, if the operation has yet to use memory or a note of ours.
bool takeOver(const Call& call, Request& request) {
    const Word handle = handleAt(call.pointer(0));
    if (request.heldCopy) {
        keepSending(handle, std::move(request.heldCopy));
    } else if (request.receive) {
        orphanedReceives->push_back({handle, std::move(request.receive)});
        reapOrphans(call);
    } else {
        return false;
    }
    setHandleAt(call.pointer(0), 0, library.requestNull);
    return true;
}

} // namespace

bool useRequestSlot(Call& call, int at) {
    if (!call.require(at, "the request")) {
        return false;
    }
    // That is no mistake if the program has a copy, so it only explains a request that is never completed.
    if (const auto old = allRequests->find(handleAt(call.pointer(at)));
        old != allRequests->end() && old->second.state == State::Active &&
        old->second.slot == call.word(at) &&
        (!call.fortran || library.abi.handleSize == sizeof(int))) { // or it is the binding's own variable
        old->second.overwrittenAt = call.site;
    }
    return true;
}

Request& addRequest(const Call& call, int at, bool persistent) {
    constexpr std::size_t period = 100'000;
    constexpr int alarm = 100'000;
    static std::size_t made = 0;
    if (++made % period == 0 && allRequests->size() > period / 2 && isAloneInMpi()) {
        std::erase_if(*allRequests, [](const auto& entry) { return entry.second.state == State::Gone; });
    }
    Request& request = (*allRequests)[handleAt(call.pointer(at))];
    // A handle that another thread is completing has been freed by MPI, and is now ours.
    if (request.state == State::Active && request.completing == nullptr && !request.persistent) {
        ++request.sharers;
        request.collective = false;
        request.loans.forget();
        request.transfer.reset();
        return request;
    }
    if (request.completing != nullptr) {
        --request.site->liveHandles;
    }
    request = {};
    request.id = call.id;
    request.site = call.site;
    request.latest = call.site;
    request.state = persistent ? State::Inactive : State::Active;
    request.slot = call.word(at);
    request.persistent = persistent;
    if (++call.site->liveHandles == alarm) {
        call.warn(Kind::HandleLeak, [&] {
            return format("%s has made %d requests here that are not completed or freed yet.", call.name(),
                          alarm);
        });
    }
    return request;
}

Request* useRequest(Call& call, Word handle) {
    if (handle == 0) {
        call.reject([] { return "gets a request that was never set. Use MPI_REQUEST_NULL for none."; },
                    Kind::RequestMisuse);
    }
    const auto known = allRequests->find(handle);
    if (known == allRequests->end() || handle == library.requestNull) {
        return nullptr;
    }
    Request& request = known->second;
    if (request.state == State::Gone) {
        call.tolerant = false;
        call.reject([] { return "gets a copy of a request that was already completed or freed{at}."; },
                    Kind::RequestMisuse, {"completed", request.latest->key});
        return nullptr;
    }
    return &request;
}

void retire(const Call& call, Request& request, bool freed) {
    if (request.sharers > 0) {
        --request.sharers;
        return;
    }
    request.state = request.persistent && !freed ? State::Inactive : State::Gone;
    request.loans.forget();
    request.receive = nullptr;
    request.ballot = nullptr;
    request.heldCopy = nullptr;
    if (request.state == State::Gone) {
        --request.site->liveHandles;
        request.latest = call.site;
        request.transfer.reset();
    }
}

void announce(const Call& call, Id id, const Transfer& transfer) {
    const auto& [comm, peer, tag] = transfer.envelope;
    if (transfer.envelope.hasNotes()) {
        sendNote(*comm, peer, tag, {.amount = transfer.region.amount(), .site = call.site->key, .id = id});
    }
}

void reportOpenRequests(const Call& call) {
    pollUntil([&] { return reapOrphans(call), orphanedReceives->empty(); }, 1);
    for (auto& orphan : *orphanedReceives) {
        real<"PMPI_Request_free">(&orphan.handle);
    }
    std::map<const Site*, std::int64_t> unfreed;
    for (const auto& entry : *allRequests) {
        const Request& request = entry.second;
        const Related started{"started", request.latest->key};
        if (request.state == State::Inactive) {
            ++unfreed[request.site];
        } else if (request.state == State::Active) {
            const auto* over = request.overwrittenAt;
            // What has been cancelled does no harm, and the program may well mean to leave it so.
            report({Kind::RequestMisuse, !request.cancelled, call.site, started,
                    over != nullptr ? Related{"overwritten", over->key} : Related{}, false,
                    request.sharers + 1},
                   [&] {
                       return format("The request of %s{at} is never completed%s. Pass it to MPI_Wait.",
                                     nameOf(request.id),
                                     over != nullptr ? ": another was stored in its variable" : "");
                   });
        }
    }
    for (const auto& leak : unfreed) {
        report({.kind = Kind::HandleLeak, .site = leak.first, .elsewhere = true, .count = leak.second}, [] {
            return "The persistent request that is made here is never passed to MPI_Request_free.";
        });
    }
}

int checkStart(Call& call) {
    const bool one = call.id == Id::Start;
    if (checkArguments(call, one ? "*" : call.integer(0) > 0 ? "i*" : "i")) {
        for (int index = 0; index < (one ? 1 : call.integer(0)); ++index) {
            startAgain(call, handleAt(call.pointer(one ? 0 : 1), index));
        }
    }
    return call.forward();
}

int checkRelease(Call& call) {
    if (!checkArguments(call, "*")) {
        return call.forward();
    }
    if (handleAt(call.pointer(0)) == library.requestNull) {
        call.reject([] { return "gets MPI_REQUEST_NULL."; }, Kind::RequestMisuse);
    }
    Request* request = useRequest(call, handleAt(call.pointer(0)));
    if (request == nullptr) {
        return call.forward();
    }
    const Related started{"started", request->latest->key};
    const bool active = request->state == State::Active;
    if (active && request->collective) {
        call.reject(
            [] {
                return "gets the request of a collective that was started{at}, which can only be completed.";
            },
            Kind::RequestMisuse, started);
        return call.forward();
    }
    if (call.id == Id::Cancel) {
        request->cancelled = true;
        if (request->receive) {
            request->receive->cancelling = true;
        } else if (active && sends(*request) && request->transfer->envelope.hasNotes()) {
            const auto& [comm, peer, tag] = request->transfer->envelope;
            voidChannel(*comm, peer, tag);
        }
        // The library would have sent a held message by now, so it is too late for that one.
        return request->heldCopy ? 0 : call.forward();
    }
    if (request->receive && !request->cancelled) {
        call.warn(
            Kind::RequestMisuse,
            [] {
                return "MPI_Request_free gets a receive that was started{at}, so nothing can tell when its "
                       "data have come.";
            },
            started);
    }
    const bool kept = takeOver(call, *request);
    retire(call, *request, true);
    return kept ? 0 : call.forward();
}

int checkPartitioned(Call& call) {
    const int status = checkByLetters(call);
    if (status == 0) {
        addRequest(call, 8, true);
    }
    return status;
}

} // namespace rankdbg::check
