#include "checks/run/directed_receives.hpp"

#include "checks/lasting.hpp"
#include "checks/run/payloads.hpp"

#include <list>
#include <unordered_map>

namespace rankdbg::check {
namespace {

struct Directed {
    Word request;
    Words written;
    Function post;
    std::shared_ptr<const Shape> shape; // the program may free its datatype
};

// In the order of their posting, which decides what matches.
Lasting<std::list<Directed>> directed;
Lasting<std::unordered_map<Word, std::list<Directed>::iterator>> directedByRequest;
Lasting<std::unordered_map<Word, Word>> standIns;

void forgetDirected(Word request) {
    if (const auto known = directedByRequest->extract(request)) {
        directed->erase(known.mapped());
    }
}

// The request is not freed, so that MPI gives its handle to no other.
bool cancels(Word request) {
    Status status{};
    int done = 0;
    int cancelled = 0;
    real<"PMPI_Cancel">(&request);
    while (done == 0) {
        real<"PMPI_Request_get_status">(request, &done, &status);
    }
    real<"PMPI_Test_cancelled">(&status, &cancelled);
    return cancelled != 0;
}

} // namespace

void noteDirected(const Call& call, const Words& written) {
    const Word request = handleAt(call.pointer(call.spec().made));
    (*directedByRequest)[request] =
        directed->insert(directed->end(), {request, written, call.next, shapeOf(call.handle(2))});
}

bool isDirected(Word request) {
    return directedByRequest->contains(request);
}

void takeBackDirected() {
    if (directed->empty()) {
        return;
    }
    directed->remove_if([](const Directed& one) { return !cancels(one.request); });
    for (auto& one : *directed) {
        Word standIn = 0;
        one.written[2] = one.shape->derived ? one.shape->handle : one.written[2];
        one.written[6] = reinterpret_cast<Word>(&standIn);
        callWith(one.post, one.written);
        (*standIns)[one.request] = handleAt(&standIn);
    }
    directed->clear();
    directedByRequest->clear();
}

Word standInFor(Word request) {
    const auto known = standIns->find(request);
    return known != standIns->end() ? known->second : request;
}

int forwardWithStandIns(Call& call, int at, int count) {
    if (directed->empty() && standIns->empty()) {
        return call.forward();
    }
    void* requests = call.pointer(at);
    std::vector<Word> held(static_cast<std::size_t>(count));
    for (int index = 0; auto& request : held) {
        request = handleAt(requests, index);
        setHandleAt(requests, index++, standInFor(request));
    }
    const int status = call.forward();
    for (int index = 0; Word request : held) {
        const bool ended = handleAt(requests, index) == library.requestNull;
        if (ended || call.id == Id::Cancel) {
            forgetDirected(request);
        }
        if (ended && standIns->erase(request) != 0) {
            real<"PMPI_Request_free">(&request);
        } else if (standIns->contains(request)) {
            setHandleAt(requests, index, request);
        }
        ++index;
    }
    return status;
}

} // namespace rankdbg::check
