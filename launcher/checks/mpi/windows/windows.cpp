#include "checks/mpi/windows/windows.hpp"

#include "checks/lasting.hpp"
#include "checks/mpi/collectives/votes.hpp"
#include "checks/mpi/error_handlers.hpp"
#include "checks/mpi/handles.hpp"

namespace rankdbg::check {
namespace {

Lasting<std::vector<std::weak_ptr<Window>>> allWindows;

Window::Extent checkExtent(Call& call) {
    if (call.id == Id::Win_create_dynamic) {
        return {-1, 1};
    }
    const int sizeAt = call.id == Id::Win_create ? 1 : 0;
    const Window::Extent extent{static_cast<std::int64_t>(call.word(sizeAt)), call.count(sizeAt + 1)};
    if (extent.size < 0) {
        call.reject([&] { return format("gets the size %ld.", extent.size); });
    } else if (extent.unit <= 0) {
        call.reject(
            [&] { return format("gets the displacement unit %ld, which must be 1 or more.", extent.unit); });
    } else if (call.id != Id::Win_create) {
        call.require(4, "the address of the memory");
    }
    return extent;
}

} // namespace

WindowPtr useWindow(Call& call, Word handle) {
    call.tolerant = worldIsTolerant();
    const Made* made = useHandle(call, Object::Window, handle);
    auto window = made != nullptr ? std::static_pointer_cast<Window>(made->facts) : nullptr;
    call.tolerant = window ? window->tolerant : call.tolerant;
    return window;
}

bool checkTargetRank(Call& call, const Window& window, int target) {
    const bool valid = target >= 0 && target < window.comm->size;
    if (!valid && target != library.abi.procNull) {
        call.reject([&] {
            return format("gets the target %d, but the window has the ranks 0 to %d.", target,
                          window.comm->size - 1);
        });
    }
    return valid;
}

void completeAccesses(const Call& call, Window& window, std::optional<int> target, bool remotely) {
    const auto last = target ? window.targets.upper_bound(*target) : window.targets.end();
    for (auto at = target ? window.targets.lower_bound(*target) : window.targets.begin(); at != last;) {
        at->second.loans.giveBack(call);
        // A call that fetches has been carried out once its result is here.
        std::erase_if(at->second.accesses, [&](const Access& access) {
            return remotely || (access.id != Id::Put && access.id != Id::Rput &&
                                access.id != Id::Accumulate && access.id != Id::Raccumulate);
        });
        at = at->second.accesses.empty() ? window.targets.erase(at) : std::next(at);
    }
}

void requireNoEpoch(Call& call, const Window& window, bool fenceToo) {
    const auto open = [&](const Site* site, const char* text) {
        if (site != nullptr) {
            call.reject([&] { return text; }, Kind::RmaEpoch, {"started", site->key});
        }
    };
    open(window.locks.empty() ? nullptr : window.locks.begin()->second.site,
         "is called before MPI_Win_unlock, for the lock that was taken{at}.");
    open(window.lockedAll, "is called before MPI_Win_unlock_all, for the lock that was taken{at}.");
    open(window.started, "is called before MPI_Win_complete, for the epoch that was started{at}.");
    open(fenceToo ? window.sinceFence : nullptr,
         "is called before a fence has completed the one-sided call{at}.");
}

void reportOpenWindows(Call& call) {
    for (const auto& known : *allWindows) {
        if (const auto window = known.lock(); window && !window->targets.empty()) {
            requireNoEpoch(call, *window, true);
        }
    }
    call.invalid = false; // the other ranks must still hear of MPI_Finalize
}

int checkNewWindow(Call& call) {
    const auto& spec = call.spec();
    const auto parent = useComm(call, spec.on);
    const auto extent = checkExtent(call);
    const auto memory = call.id == Id::Win_create && extent.size > 0
                            ? describeRegion(call, call.word(0), extent.size, library.byte, true)
                            : std::nullopt;
    if (memory && memory->address != 0) { // with MPI_BOTTOM a window spans all memory
        checkMemory(call, *memory, true);
    } else if (memory) {
        call.warn(Kind::InvalidArgument, [&] {
            return format("%s gets a null pointer as the base of %ld bytes.", call.name(), extent.size);
        });
    }
    call.require(spec.made, "the window");
    if (parent) {
        vote(call, parent, {}, true);
    }
    const int status = call.forward();
    if (status != 0 || !parent) {
        return status;
    }
    const auto window = std::make_shared<Window>();
    window->parent = parent;
    window->comm = parent;
    if (parent->id != 0) {
        window->comm = makeTwin(*parent);
        window->extents.resize(static_cast<std::size_t>(parent->size));
        constexpr int size = sizeof extent;
        unlockChecks();
        real<"PMPI_Allgather">(&extent, size, library.byte, window->extents.data(), size, library.byte,
                               window->comm->handle);
        lockChecks();
    }
    if (memory && memory->address != 0) {
        window->memory.lend(call, *memory);
    }
    std::erase_if(*allWindows, [](const auto& known) { return known.expired(); });
    allWindows->push_back(window);
    addHandle(call, Object::Window, handleAt(call.pointer(spec.made))).facts = window;
    return status;
}

int checkFreeWindow(Call& call) {
    const auto window = checkArguments(call, "*") ? useWindow(call, handleAt(call.pointer(0))) : nullptr;
    if (!window) {
        return call.forward();
    }
    requireNoEpoch(call, *window, true);
    if (window->posted != nullptr) {
        call.reject([] { return "is called before MPI_Win_wait, for the epoch that was posted{at}."; },
                    Kind::RmaEpoch, {"started", window->posted->key});
    }
    if (const auto ballot = vote(call, window->comm, {.flag = window->loggedCount > 0}, true);
        ballot && anyFlagged(*ballot)) {
        exchangeAccesses(call, *window);
    }
    window->memory.giveBack(call);
    Made& made = *useHandle(call, Object::Window, handleAt(call.pointer(0)));
    const Made before = made;
    dropHandle(call, made);
    const int status = call.forward();
    if (status != 0) {
        made = before;
    } else if (window->comm != window->parent) {
        finishVotesOn(call, *window->comm);
        real<"PMPI_Comm_free">(&window->comm->handle);
    }
    return status;
}

int checkWindowHandler(Call& call) {
    const auto window = useWindow(call, call.handle(0));
    const int status = call.forward();
    if (window && status == 0) {
        window->tolerant = !isDefaultHandler(call.handle(1));
    }
    return status;
}

} // namespace rankdbg::check
