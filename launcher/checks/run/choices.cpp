#include "checks/run/choices.hpp"

#include "checks/run/directed_receives.hpp"

#include <algorithm>
#include <cstring>
#include <ctime>
#include <numeric>
#include <sched.h>

namespace rankdbg::check {
namespace {

constexpr const char* orderIsLost = "Wildcard receives, probes or tests could not follow the saved order, so "
                                    "a later difference may come from that.";

runs::Key nextPoll{'P', 0};
std::int64_t failedPolls = 0; // since the last choice
bool followsOrder = true;

std::int64_t secondsOn(clockid_t clock) {
    timespec now{};
    ::clock_gettime(clock, &now);
    return now.tv_sec;
}

// A rank's own processor time stands still while the job is stopped. The longer a run has lasted, the longer
// another rank may lag.
template <class Ready>
bool awaitSaved(Ready ready) {
    constexpr std::int64_t leastPatience = 10;
    const auto start = ready() ? -1 : secondsOn(CLOCK_THREAD_CPUTIME_ID);
    while (start >= 0 && !ready()) {
        if (secondsOn(CLOCK_THREAD_CPUTIME_ID) - start > std::max(leastPatience, start)) {
            return false;
        }
        ::sched_yield();
    }
    return true;
}

bool awaitMessage(const runs::Record& saved, Word comm) {
    return awaitSaved([&] {
        int found = 0;
        real<"PMPI_Iprobe">(saved.peer, ownTag(saved.tag), comm, &found, library.abi.statusIgnore);
        return found != 0;
    });
}

runs::Record sourceIn(const void* status, runs::Key key) {
    std::array<int, 2> both{};
    std::memcpy(both.data(), static_cast<const char*>(status) + library.abi.sourceOffset, sizeof both);
    return {.key = key, .act = runs::Act::Choice, .peer = both[0], .tag = portableTag(both[1])};
}

void loseOrder() {
    followsOrder = false;
    noteDisorder(orderIsLost);
    takeBackDirected();
}

// One thread cannot wait for a saved choice on behalf of all.
bool canFollow() {
    if (library.threadLevel == library.abi.threadMultiple) {
        noteDisorder("With MPI_THREAD_MULTIPLE, wildcard receives, probes, tests and MPI_Waitany do not "
                     "follow the saved order.");
        followsOrder = false;
    }
    return followsOrder;
}

std::string_view shortName(const Call& call) {
    return std::string_view(call.name()).substr(std::string_view("MPI_").size());
}

// What a call is to do now: fail, find what is saved, or take its own course.
struct Cue {
    bool fails = false;
    std::optional<runs::Saved> saved;
};

Cue cueFor(const Call& call, bool polls) {
    const auto* saved = canFollow() ? course->savedChoice(nextPoll) : nullptr;
    if (saved != nullptr && polls && failedPolls < saved->record.detail) {
        return {.fails = true};
    }
    if (saved != nullptr &&
        (saved->record.nameText() != shortName(call) || failedPolls != saved->record.detail)) {
        loseOrder();
        return {};
    }
    if (saved == nullptr) {
        return {};
    }
    Cue cue{.saved = *saved};
    course->takeChoice(nextPoll);
    return cue;
}

void noteOutcome(const Call& call, bool found, runs::Record record = {},
                 const std::vector<int>& indices = {}) {
    if (!found) {
        ++failedPolls;
        return;
    }
    record.key = nextPoll;
    record.act = runs::Act::Choice;
    record.detail = std::exchange(failedPolls, 0);
    course->noteChoice(record.named(shortName(call)),
                       {reinterpret_cast<const char*>(indices.data()), indices.size() * sizeof(int)});
    ++nextPoll.ordinal;
}

bool isComplete(Word request) {
    int done = 0;
    real<"PMPI_Request_get_status">(request, &done, library.abi.statusIgnore);
    return done != 0;
}

// The call sees only the saved requests, once they are done. Nothing if they never are.
std::optional<int> completeSaved(Call& call, const CompletionShape& shape, const std::string& payload) {
    std::vector<int> indices(payload.size() / sizeof(int));
    payload.copy(reinterpret_cast<char*>(indices.data()), indices.size() * sizeof(int));
    void* requests = call.pointer(shape.requests);
    const auto isThere = [&](int index) { return index >= 0 && index < shape.count; };
    const auto isDone = [&](int index) { return isComplete(handleAt(requests, index)); };
    if (!std::ranges::all_of(indices, isThere) ||
        !awaitSaved([&] { return std::ranges::all_of(indices, isDone); })) {
        return std::nullopt;
    }
    if (indices.empty() || shape.indices < 0) {
        return forwardWithStandIns(call, shape.requests, shape.count);
    }
    std::vector<Word> chosen(static_cast<std::size_t>(shape.count));
    for (int index = 0; index < shape.count; ++index) {
        setHandleAt(chosen.data(), index, library.requestNull);
    }
    for (const int index : indices) {
        setHandleAt(chosen.data(), index, handleAt(requests, index));
    }
    call.word(shape.requests) = reinterpret_cast<Word>(chosen.data());
    const int status = forwardWithStandIns(call, shape.requests, shape.count);
    call.word(shape.requests) = reinterpret_cast<Word>(requests);
    for (const int index : indices) {
        setHandleAt(requests, index, handleAt(chosen.data(), index));
    }
    return status;
}

} // namespace

CompletionShape CompletionShape::of(const Call& call) {
    const bool polls = call.spec().role == mpi::Role::Test;
    const int count = std::max(call.integer(0), 0);
    switch (call.id) {
    case Id::Wait:
    case Id::Test:
        return {.flag = polls ? 1 : -1, .statuses = polls ? 2 : 1, .polls = polls};
    case Id::Waitall:
    case Id::Testall:
        return {count, 1, polls ? 2 : -1, -1, -1, polls ? 3 : 2, true, polls};
    case Id::Waitany:
    case Id::Testany:
        return {count, 1, polls ? 3 : -1, -1, 2, polls ? 4 : 3, false, polls};
    default:
        return {count, 1, -1, 2, 3, 4, true, polls};
    }
}

std::vector<int> CompletionShape::completed(const Call& call) const {
    if (flag >= 0 && *call.pointer<int>(flag) == 0) {
        return {};
    }
    if (indices < 0) {
        std::vector<int> all(static_cast<std::size_t>(count));
        std::iota(all.begin(), all.end(), 0);
        return all;
    }
    const int* first = call.pointer<int>(indices);
    const int many = found >= 0 ? *call.pointer<int>(found) : *first != preload::undefined ? 1 : 0;
    return {first, first + std::max(many, 0)};
}

int completeInOrder(Call& call, const CompletionShape& shape) {
    leaveOrderIfParted();
    if (!shape.polls && shape.indices < 0) {
        for (int index = 0; index < shape.count; ++index) {
            const Word request = handleAt(call.pointer(shape.requests), index);
            if (isDirected(request) && !awaitSaved([&] { return isComplete(request); })) {
                loseOrder();
            }
        }
        return forwardWithStandIns(call, shape.requests, shape.count);
    }
    const auto cue = cueFor(call, shape.polls);
    const int answerAt = shape.flag >= 0 ? shape.flag : shape.found;
    auto status = cue.saved ? completeSaved(call, shape, cue.saved->payload) : std::nullopt;
    if (cue.fails) {
        *call.pointer<int>(answerAt) = 0;
        if (shape.flag >= 0 && shape.indices >= 0) {
            *call.pointer<int>(shape.indices) = preload::undefined;
        }
    } else if (!status) {
        if (cue.saved) {
            loseOrder();
        }
        status = forwardWithStandIns(call, shape.requests, shape.count);
    }
    if (status.value_or(0) == 0) {
        noteOutcome(call, !shape.polls || *call.pointer<int>(answerAt) != 0, {}, shape.completed(call));
    }
    return status.value_or(0);
}

int followPeek(Call& call) {
    leaveOrderIfParted();
    const auto cue = cueFor(call, true);
    if (call.id == Id::Request_get_status) {
        call.word(0) = standInFor(call.handle(0));
    }
    int& flag = *call.pointer<int>(1) = 0;
    int status = 0;
    const auto ask = [&] { return (status = call.forward()) != 0 || flag != 0; };
    if (cue.saved && !awaitSaved(ask)) {
        loseOrder();
    } else if (!cue.saved && !cue.fails) {
        ask();
    }
    noteOutcome(call, flag != 0);
    return status;
}

int followProbe(Call& call) {
    const bool polls = call.spec().role == mpi::Role::TryProbe;
    const int statusAt = 3 + (polls ? 1 : 0) + (call.spec().made >= 0 ? 1 : 0);
    const bool wildcard = call.integer(0) == library.abi.anySource || call.integer(1) == library.abi.anyTag;
    if ((!polls && !wildcard) || call.integer(0) == library.abi.procNull) {
        return call.forward();
    }
    const auto cue = cueFor(call, polls);
    if (cue.fails) {
        *call.pointer<int>(3) = 0;
        noteOutcome(call, false);
        return 0;
    }
    if (cue.saved) {
        const auto& saved = cue.saved->record;
        const bool fits = (call.integer(0) == library.abi.anySource || call.integer(0) == saved.peer) &&
                          (call.integer(1) == library.abi.anyTag || call.integer(1) == ownTag(saved.tag)) &&
                          saved.peer < contextOf(Over::Comm, call.handle(2)).peers;
        if (fits && awaitMessage(saved, call.handle(2))) {
            call.word(0) = static_cast<Word>(saved.peer);
            call.word(1) = static_cast<Word>(ownTag(saved.tag));
        } else {
            loseOrder();
        }
    }
    Status spare{};
    call.demandStatus(statusAt, &spare);
    const int status = call.forward();
    noteOutcome(call, status == 0 && (!polls || *call.pointer<int>(3) != 0),
                sourceIn(call.pointer(statusAt), {}));
    return status;
}

void endChoices() {
    runs::Record last{.key = nextPoll, .act = runs::Act::Choice, .detail = failedPolls};
    course->noteChoice(last.named("Finalize"), {});
}

void leaveOrderIfParted() {
    if (!course->isComparing()) {
        takeBackDirected();
    }
}

void directReceive(Call& call, const runs::Key& post) {
    const Word comm = call.handle(5);
    const auto* saved = canFollow() ? course->savedChoice(post) : nullptr;
    if (saved != nullptr && saved->record.peer < contextOf(Over::Comm, comm).peers &&
        (call.id == Id::Irecv || awaitMessage(saved->record, comm))) {
        call.word(3) = static_cast<Word>(saved->record.peer);
        call.word(4) = static_cast<Word>(ownTag(saved->record.tag));
    } else if (saved != nullptr) {
        loseOrder();
    }
}

void noteSource(const runs::Key& post, const void* status) {
    const auto found = sourceIn(status, post);
    course->noteChoice(found, {});
    if (const auto* saved = course->savedChoice(post)) {
        if (saved->record.peer != found.peer || saved->record.tag != found.tag) {
            noteDisorder(orderIsLost);
        }
        course->takeChoice(post);
    }
}

} // namespace rankdbg::check
