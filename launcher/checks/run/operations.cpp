#include "checks/run/operations.hpp"

#include "checks/lasting.hpp"
#include "checks/run/choices.hpp"
#include "checks/run/directed_receives.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

namespace rankdbg::check {
namespace {

Lasting<std::unordered_map<Word, Start>> persistentStarts;
// Requests that were done at once may share one handle.
Lasting<std::multimap<Word, Finish>> finishes;

void expectFinish(Word request, Finish finish) {
    if (finish) {
        finishes->emplace(request, std::move(finish));
    }
}

} // namespace

Form formOfCall(const Call& call) {
    using enum mpi::Role;
    const auto role = call.spec().role;
    return role == PrepareSend || role == PrepareReceive || role == PrepareCollective ? Form::Persistent
           : call.spec().made >= 0                                                    ? Form::Nonblocking
                                                                                      : Form::Blocking;
}

int carryOut(Call& call, Form form, int last, const Start& start) {
    auto finish = form != Form::Persistent ? start(call) : Finish();
    leaveOrderIfParted();
    Status spare{};
    if (form == Form::Blocking && finish && last >= 0) {
        call.demandStatus(last, &spare);
    }
    const int status = call.forward();
    if (status == 0 && form == Form::Persistent) {
        (*persistentStarts)[handleAt(call.pointer(last))] = start;
    } else if (status == 0 && form == Form::Nonblocking) {
        expectFinish(handleAt(call.pointer(last)), std::move(finish));
    } else if (status == 0 && finish) {
        finish(call, last >= 0 ? call.pointer(last) : nullptr);
    }
    return status;
}

int followStart(Call& call) {
    const bool several = call.id == Id::Startall;
    std::vector<Finish> started(static_cast<std::size_t>(several ? std::max(call.integer(0), 0) : 1));
    const auto requestAt = [&](std::size_t index) {
        return handleAt(call.pointer(several ? 1 : 0), static_cast<std::int64_t>(index));
    };
    std::vector<Start> starts(started.size());
    for (std::size_t index = 0; index < started.size(); ++index) {
        if (auto known = persistentStarts->extract(requestAt(index))) {
            starts[index] = std::move(known.mapped());
            started[index] = starts[index](call);
        }
    }
    const int status = call.forward();
    // Open MPI may give a request another handle as it starts.
    for (std::size_t index = 0; index < started.size(); ++index) {
        if (starts[index]) {
            (*persistentStarts)[requestAt(index)] = std::move(starts[index]);
            expectFinish(requestAt(index), std::move(started[index]));
        }
    }
    return status;
}

int followRelease(Call& call) {
    persistentStarts->erase(handleAt(call.pointer(0)));
    finishes->erase(handleAt(call.pointer(0)));
    return forwardWithStandIns(call, 0, 1);
}

int followCompletion(Call& call) {
    const auto shape = CompletionShape::of(call);
    std::vector<Word> requests(static_cast<std::size_t>(shape.count));
    for (std::int64_t index = 0; auto& request : requests) {
        request = handleAt(call.pointer(shape.requests), index++);
    }
    std::vector<Status> spare;
    if (std::ranges::any_of(requests, [](Word request) { return finishes->contains(request); })) {
        spare.resize(shape.hasStatusArray ? requests.size() : 1);
        call.demandStatus(shape.statuses, spare.data());
    }
    const int status = completeInOrder(call, shape);
    const auto done = status == 0 && !spare.empty() ? shape.completed(call) : std::vector<int>();
    for (std::size_t slot = 0; slot < done.size(); ++slot) {
        const Word request = requests[static_cast<std::size_t>(done[slot])];
        if (const auto known = finishes->lower_bound(request);
            known != finishes->end() && known->first == request) {
            finishes->extract(known).mapped()(call, call.pointer<char>(shape.statuses) +
                                                        slot * library.abi.statusSize);
        }
    }
    return status;
}

} // namespace rankdbg::check
