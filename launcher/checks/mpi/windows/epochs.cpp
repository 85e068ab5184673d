// The calls that open and close a window's epochs.

#include "checks/mpi/collectives/votes.hpp"
#include "checks/mpi/handles.hpp"
#include "checks/mpi/messages/notes.hpp"
#include "checks/mpi/windows/windows.hpp"

namespace rankdbg::check {
namespace {

void checkAssertion(Call& call, int at, int allowed) {
    if ((call.integer(at) & ~allowed) != 0) {
        call.reject([&] {
            return format("gets the assertion %d, which is not made of the MPI_MODE constants that it takes.",
                          call.integer(at));
        });
    }
}

void requireEpoch(Call& call, bool open, const char* opener) {
    if (!open) {
        call.reject([&] { return format("is called without %s before it.", opener); }, Kind::RmaEpoch);
    }
}

void refuseSecond(Call& call, const Site* first) {
    if (first != nullptr) {
        call.reject([] { return "is called again within the epoch that it has opened{at}."; }, Kind::RmaEpoch,
                    {"started", first->key});
    }
}

void checkLocking(Call& call, const Window& window, int target) {
    const bool all = call.id == Id::Win_lock_all;
    checkAssertion(call, all ? 0 : 2, library.abi.modeNoCheck);
    if (!all && call.integer(0) != library.abi.lockExclusive &&
        call.integer(0) != library.constants.lockShared) {
        call.reject(
            [] { return "gets a lock type that is neither MPI_LOCK_EXCLUSIVE nor MPI_LOCK_SHARED."; });
    }
    if (!all && !window.locks.empty()) { // locks on other targets may be held meanwhile
        refuseSecond(call, window.locks.contains(target) ? window.locks.at(target).site : nullptr);
    } else {
        requireNoEpoch(call, window, true);
    }
}

} // namespace

int checkFence(Call& call) {
    const auto window = useWindow(call, call.handle(1));
    if (!window) {
        return call.forward();
    }
    const auto& constants = library.constants;
    const int assertion = call.integer(0);
    const bool first = (assertion & constants.noPrecede) != 0;
    checkAssertion(call, 0, constants.noStore | constants.noPut | constants.noPrecede | constants.noSucceed);
    requireNoEpoch(call, *window, false);
    if (first && window->sinceFence != nullptr) {
        call.reject([] { return "asserts MPI_MODE_NOPRECEDE, but must complete the one-sided call{at}."; },
                    Kind::RmaEpoch, {"started", window->sinceFence->key});
    }
    const Motion motion{.others =
                            static_cast<unsigned>(assertion & (constants.noPrecede | constants.noSucceed)),
                        .mayPass = first,
                        .flag = !first && window->loggedCount > 0};
    if (const auto ballot = vote(call, window->comm, motion, true); ballot && anyFlagged(*ballot)) {
        exchangeAccesses(call, *window);
    }
    // Beforehand, since afterwards the next epoch of other ranks may change a buffer that lies in the window.
    completeAccesses(call, *window, std::nullopt, true);
    const int status = call.forward();
    if (status == 0) {
        window->noPutSince = (assertion & constants.noPut) != 0 ? call.site : nullptr;
        window->fenceOpen = (assertion & constants.noSucceed) == 0;
        window->sinceFence = nullptr;
        ++window->fences;
    }
    return status;
}

int checkLock(Call& call) {
    const auto window = useWindow(call, call.handle(call.spec().on));
    const bool locks = call.spec().role == mpi::Role::Lock;
    const bool all = call.id == Id::Win_lock_all || call.id == Id::Win_unlock_all;
    const int target = all ? 0 : call.integer(locks ? 1 : 0);
    if (!window || !checkTargetRank(call, *window, target)) {
        return call.forward();
    }
    if (locks) {
        checkLocking(call, *window, target);
    } else {
        requireEpoch(call, all ? window->lockedAll != nullptr : window->locks.contains(target),
                     all ? "MPI_Win_lock_all" : "MPI_Win_lock of that rank");
        completeAccesses(call, *window, all ? std::nullopt : std::optional(target), true);
    }
    const int status = call.forward();
    if (status == 0 && all) {
        window->lockedAll = locks ? call.site : nullptr;
    } else if (status == 0 && locks) {
        const bool exclusive = call.integer(0) == library.abi.lockExclusive;
        window->locks[target] = {call.site, exclusive};
        newsHeard += exclusive || target == window->comm->rank ? 1 : 0;
    } else if (status == 0) {
        window->locks.erase(target);
    }
    return status;
}

int checkFlush(Call& call) {
    const bool one = call.id == Id::Win_flush || call.id == Id::Win_flush_local;
    const auto window = useWindow(call, call.handle(one ? 1 : 0));
    if (call.id == Id::Win_sync) { // the program is about to read what others have written
        ++newsHeard;
    } else if (window && (!one || checkTargetRank(call, *window, call.integer(0)))) {
        requireEpoch(call,
                     one ? window->isLocked(call.integer(0))
                         : window->lockedAll != nullptr || !window->locks.empty(),
                     "a lock");
        completeAccesses(call, *window, one ? std::optional(call.integer(0)) : std::nullopt,
                         call.id == Id::Win_flush || call.id == Id::Win_flush_all);
    }
    return call.forward();
}

int checkEpoch(Call& call) {
    const bool opens = call.id == Id::Win_start || call.id == Id::Win_post;
    const bool accesses = call.id == Id::Win_start || call.id == Id::Win_complete;
    const auto window = useWindow(call, call.handle(opens ? 2 : 0));
    if (!window || (opens && useHandle(call, Object::Group, call.handle(0)) == nullptr)) {
        return call.forward();
    }
    const Site*& epoch = accesses ? window->started : window->posted;
    if (opens) {
        checkAssertion(call, 1,
                       library.abi.modeNoCheck |
                           (accesses ? 0 : library.constants.noStore | library.constants.noPut));
        accesses ? requireNoEpoch(call, *window, true) : refuseSecond(call, epoch);
    } else {
        requireEpoch(call, epoch != nullptr, accesses ? "MPI_Win_start" : "MPI_Win_post");
    }
    if (call.id == Id::Win_complete) {
        completeAccesses(call, *window, std::nullopt, true);
    }
    const int status = call.forward();
    ++newsHeard;
    if (status != 0 || (call.id == Id::Win_test && *call.pointer<int>(1) == 0)) {
        return status;
    }
    epoch = opens ? call.site : nullptr;
    const auto group = opens ? translateGroup(call.handle(0), window->comm->handle) : std::vector<int>();
    constexpr std::size_t mostPosts = 4096;
    window->posts += call.id == Id::Win_post ? 1 : 0;
    for (const int rank : group) {
        if (accesses) {
            ++window->startsOn[rank];
        } else if (auto& posts = window->postsFor[rank]; posts.size() < mostPosts) {
            posts.push_back(window->posts);
        }
    }
    window->startedOn = accesses ? group : window->startedOn;
    return status;
}

} // namespace rankdbg::check
