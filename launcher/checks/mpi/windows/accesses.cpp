// The calls that read or write another rank's window.

#include "checks/mpi/messages/notes.hpp"
#include "checks/mpi/messages/requests.hpp"
#include "checks/mpi/windows/windows.hpp"

namespace rankdbg::check {
namespace {

// Positions of arguments. A count of -1 stands for one element. The displacement follows the target.
struct AccessForm {
    std::optional<RegionAt> origin;
    std::optional<RegionAt> result;
    int target;
    int count;
    int type;
    int op;
    int window;
};

AccessForm formOfAccess(Id id) {
    switch (id) {
    case Id::Put:
    case Id::Rput:
        return {{{0, 1, 2}}, {}, 3, 5, 6, -1, 7};
    case Id::Get:
    case Id::Rget:
        return {{}, {{0, 1, 2}}, 3, 5, 6, -1, 7};
    case Id::Accumulate:
    case Id::Raccumulate:
        return {{{0, 1, 2}}, {}, 3, 5, 6, 7, 8};
    case Id::Fetch_and_op:
        return {{{0, -1, 2}}, {{1, -1, 2}}, 3, -1, 2, 5, 6};
    case Id::Compare_and_swap:
        return {{{0, -1, 3}}, {{2, -1, 3}}, 4, -1, 3, -1, 6};
    default:
        return {{{0, 1, 2}}, {{3, 4, 5}}, 6, 8, 9, 10, 11};
    }
}

bool makesRequest(Id id) {
    return id == Id::Rput || id == Id::Rget || id == Id::Raccumulate || id == Id::Rget_accumulate;
}

std::optional<Region> useLocal(Call& call, const std::optional<RegionAt>& at, bool written) {
    auto region = at ? describeRegion(call, call.word(at->buffer), at->count < 0 ? 1 : call.count(at->count),
                                      call.handle(at->type), written)
                     : std::nullopt;
    if (region) {
        checkMemory(call, *region, true);
        checkAgainstLoans(call, *region);
    }
    return region;
}

// As for a message from the first to the second.
void compareEnds(Call& call, const Region& from, const Region& to) {
    const auto match = compareMessage(from.amount(), to.amount(), to.type->pattern.get());
    if (match != Match::Same && !call.invalid) {
        report({match == Match::OtherCount ? Kind::Truncation : Kind::TypeMismatch, match != Match::Alike,
                call.site},
               [&] {
                   return format("%s moves %s into %s.%s", call.name(), describe(from.amount()).c_str(),
                                 describe(to.amount()).c_str(), match == Match::Alike ? alikeRemark : "");
               });
    }
}

// The region's addresses become offsets in the target's window.
void checkBounds(Call& call, const Window& window, int target, Region& remote) {
    if (window.extents.empty()) {
        return;
    }
    const auto [size, unit] = window.extents[static_cast<std::size_t>(target)];
    const auto displacement = static_cast<std::int64_t>(remote.address);
    remote.address *= static_cast<Word>(unit);
    const auto from = static_cast<std::int64_t>(remote.from());
    const auto to = static_cast<std::int64_t>(remote.to());
    if (size >= 0 && remote.bytes() > 0 && (displacement < 0 || from < 0 || to > size)) {
        call.reject([&] {
            return format("reaches outside the window: it touches the bytes %ld to %ld on rank %d, whose "
                          "window has %ld, in units of %ld.",
                          from, to - 1, window.comm->worldRank(target), size, unit);
        });
    }
}

// Sets the synchrony and the epoch. False if no access of another rank is known to be concurrent with it.
bool placeInEpoch(Call& call, Window& window, int target, Access& access) {
    const bool pairwise = window.started != nullptr && std::ranges::count(window.startedOn, target) > 0;
    if (window.isLocked(target)) {
        access.synchrony = Synchrony::SharedLock;
        access.epoch = window.parent->barriers;
        // A rank that has heard nothing since the last barrier cannot know that another's access is over.
        return newsHeard == window.parent->newsAtBarrier &&
               (window.lockedAll != nullptr || !window.locks.at(target).exclusive);
    }
    if (makesRequest(call.id)) {
        call.reject(
            [] { return "is called without a lock on its target, which the calls with a request need."; },
            Kind::RmaEpoch);
    } else if (pairwise) {
        access.synchrony = Synchrony::Pairwise;
        access.epoch = window.startsOn[target];
    } else if (window.fenceOpen && window.started == nullptr && window.locks.empty()) {
        access.epoch = window.fences;
        window.sinceFence = window.sinceFence != nullptr ? window.sinceFence : call.site;
    } else {
        call.reject(
            [&] {
                return format("is called outside any access epoch for rank %d. Open one with MPI_Win_fence, "
                              "MPI_Win_lock or MPI_Win_start.%s",
                              window.comm->worldRank(target),
                              window.fences > 0 && !window.fenceOpen ? " The last fence has opened none."
                                                                     : "");
            },
            Kind::RmaEpoch);
    }
    return true;
}

void noteRuns(const Call& call, Window& window, int target, const Region& remote, Access access,
              bool logged) {
    constexpr std::size_t mostRuns = 64;
    const auto runs = remote.bytes() > 0 ? remote.runs(mostRuns) : std::vector<Run>();
    if (!runs) {
        noteLimit("A one-sided call whose target has more than 64 pieces is not checked for races.");
    }
    // We do not follow which request ends a fetch.
    const bool pending = call.id != Id::Rget && call.id != Id::Rget_accumulate;
    for (const auto& run : runs.value_or(std::vector<Run>())) {
        access.bytes = run;
        noteAccess(call, window, target, access, pending, logged);
    }
}

} // namespace

int checkAccess(Call& call) {
    const auto form = formOfAccess(call.id);
    const auto window = useWindow(call, call.handle(form.window));
    const int target = call.integer(form.target);
    const bool requests = makesRequest(call.id) && useRequestSlot(call, form.window + 1);
    std::optional<Region> origin;
    std::optional<Region> result;
    if (window && checkTargetRank(call, *window, target)) {
        const bool onlyReads =
            form.op >= 0 && call.handle(form.op) == library.ops[static_cast<std::size_t>(Op::NoOp)];
        if (onlyReads && !form.result) {
            call.reject([] { return "gets MPI_NO_OP, which is only for the calls that fetch."; });
        }
        origin = useLocal(call, onlyReads ? std::nullopt : form.origin, false);
        result = useLocal(call, form.result, true);
        auto remote =
            describeRegion(call, call.word(form.target + 1), form.count < 0 ? 1 : call.count(form.count),
                           call.handle(form.type), origin.has_value());
        if (remote && form.op >= 0) {
            useOperation(call, form.op, remote->type.get(), true);
        }
        if (remote && call.id == Id::Compare_and_swap &&
            (remote->type->derived || remote->amount().scalar == Scalar::Real)) {
            call.reject([] { return "takes only a predefined integer, logical or byte."; });
        }
        if (origin && result) {
            checkApart(call, *origin, *result, "Use two buffers.");
        }
        if (remote) {
            origin ? compareEnds(call, *origin, *remote) : void();
            result ? compareEnds(call, *remote, *result) : void();
            checkBounds(call, *window, target, *remote);
            Access access{.site = call.site->key,
                          .origin = window->comm->rank,
                          .id = call.id,
                          .writes = origin.has_value(),
                          .atomic = form.op >= 0 || call.id == Id::Compare_and_swap,
                          .element = remote->amount().elements};
            const bool logged = placeInEpoch(call, *window, target, access);
            // Without the target's unit, the displacements of two calls cannot be compared.
            if (!call.invalid && !window->extents.empty()) {
                noteRuns(call, *window, target, *remote, access, logged);
            }
        }
        newsHeard += result ? 1 : 0;
    }
    const int status = call.forward();
    if (status == 0 && requests) {
        addRequest(call, form.window + 1); // a flush gives its buffers back too, so they are not lent
    }
    for (const auto* region : {&origin, &result}) {
        if (status == 0 && !requests && *region) {
            window->targets[target].loans.lend(call, **region);
        }
    }
    return status;
}

} // namespace rankdbg::check
