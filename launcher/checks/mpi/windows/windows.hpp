// What the checks know of each window: its size on every rank, this rank's epochs, and its accesses.
#pragma once

#include "checks/mpi/communicators.hpp"
#include "checks/mpi/data/loans.hpp"

#include <map>

namespace rankdbg::check {

enum class Synchrony : std::uint8_t { Fence, Pairwise, SharedLock };

// One piece of a target's window that a call has touched.
struct Access {
    Run bytes;
    // Accesses of one Synchrony that have the same number are concurrent.
    std::uint64_t epoch;
    SiteKey site;
    int origin; // in the window
    Id id;
    Synchrony synchrony;
    bool writes;
    bool atomic;
    TypeName element;
};

struct Window {
    struct Extent {
        std::int64_t size; // -1 for a dynamic window
        std::int64_t unit;
    };
    // What is pending on one target.
    struct Target {
        Loans loans;
        std::vector<Access> accesses;
    };
    struct Lock {
        const Site* site;
        bool exclusive;
    };

    CommPtr parent;
    CommPtr comm; // a private one, or the parent if its members may lack the checks
    std::vector<Extent> extents;
    Loans memory;
    bool tolerant = false;

    bool fenceOpen = false;
    const Site* noPutSince = nullptr; // the fence that has asserted MPI_MODE_NOPUT
    std::uint64_t fences = 0;
    const Site* sinceFence = nullptr; // a call that only the next fence completes
    std::map<int, Lock> locks;
    const Site* lockedAll = nullptr;
    const Site* started = nullptr;
    std::vector<int> startedOn;
    const Site* posted = nullptr;
    std::map<int, std::uint64_t> startsOn;              // by target
    std::map<int, std::vector<std::uint64_t>> postsFor; // by origin: the number of the post for each start
    std::uint64_t posts = 0;

    std::map<int, Target> targets;
    std::map<int, std::vector<Access>> logged; // for the targets to compare with those of other origins
    std::size_t loggedCount = 0;

    [[nodiscard]] bool isLocked(int target) const { return lockedAll != nullptr || locks.contains(target); }
};
using WindowPtr = std::shared_ptr<Window>;

// Null if it is unknown, or, with a finding, invalid.
WindowPtr useWindow(Call& call, Word handle);
bool checkTargetRank(Call& call, const Window& window, int target);
// The operations on one target, or on all, are complete. `remotely`: at the target too.
void completeAccesses(const Call& call, Window& window, std::optional<int> target, bool remotely);
// Reports an epoch that must have ended before this call.
void requireNoEpoch(Call& call, const Window& window, bool fenceToo);
void reportOpenWindows(Call& call);

// races.cpp
// Compares an access with this rank's pending ones, and keeps it.
void noteAccess(const Call& call, Window& window, int target, const Access& access, bool pending,
                bool logged);
// Every member calls it at the same point. Each compares the accesses that others have made to it.
void exchangeAccesses(const Call& call, Window& window);

} // namespace rankdbg::check
