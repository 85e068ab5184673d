// One-sided accesses that touch the same bytes with nothing to order them.

#include "checks/mpi/windows/windows.hpp"

#include <numeric>

namespace rankdbg::check {
namespace {

constexpr std::size_t mostPending = 256;
constexpr std::size_t mostLogged = 16384;

bool conflict(const Access& one, const Access& other) {
    const bool sameElements = one.element == other.element || one.element == 0 || other.element == 0;
    return one.bytes.from < other.bytes.to && other.bytes.from < one.bytes.to &&
           (one.writes || other.writes) && !(one.atomic && other.atomic && sameElements);
}

const char* verbOf(const Access& access) {
    return access.writes ? "writes" : "reads";
}

std::string sharedBytes(const Access& one, const Access& other) {
    return format("the bytes %ld to %ld", std::max(one.bytes.from, other.bytes.from),
                  std::min(one.bytes.to, other.bytes.to) - 1);
}

// Gives all that the other members have logged for this rank.
std::vector<Access> fetchAccesses(Window& window) {
    const auto size = static_cast<std::size_t>(window.comm->size);
    std::vector<Access> sent;
    std::vector<int> sentBytes(size);
    for (const auto& [target, accesses] : std::exchange(window.logged, {})) {
        sent.insert(sent.end(), accesses.begin(), accesses.end());
        sentBytes[static_cast<std::size_t>(target)] = static_cast<int>(accesses.size() * sizeof(Access));
    }
    window.loggedCount = 0;
    std::vector<int> gotBytes(size);
    std::vector<int> sentAt(size);
    std::vector<int> gotAt(size);
    constexpr int intSize = sizeof(int);
    unlockChecks();
    real<"PMPI_Alltoall">(sentBytes.data(), intSize, library.byte, gotBytes.data(), intSize, library.byte,
                          window.comm->handle);
    std::exclusive_scan(sentBytes.begin(), sentBytes.end(), sentAt.begin(), 0);
    std::exclusive_scan(gotBytes.begin(), gotBytes.end(), gotAt.begin(), 0);
    std::vector<Access> got(static_cast<std::size_t>(gotAt.back() + gotBytes.back()) / sizeof(Access) + 1);
    sent.emplace_back(); // so that neither is a null pointer
    real<"PMPI_Alltoallv">(sent.data(), sentBytes.data(), sentAt.data(), library.byte, got.data(),
                           gotBytes.data(), gotAt.data(), library.byte, window.comm->handle);
    lockChecks();
    got.pop_back();
    return got;
}

// An origin numbers its own starts, which this target knows by its posts. False if it has forgotten that one.
bool renumber(const Window& window, Access& access) {
    if (access.synchrony != Synchrony::Pairwise) {
        return true;
    }
    const auto posts = window.postsFor.find(access.origin);
    const bool known = posts != window.postsFor.end() && access.epoch <= posts->second.size();
    access.epoch = known ? posts->second[access.epoch - 1] : 0;
    return known;
}

} // namespace

void noteAccess(const Call& call, Window& window, int target, const Access& access, bool pending,
                bool logged) {
    auto& open = window.targets[target].accesses;
    if (const auto other =
            std::ranges::find_if(open, [&](const Access& one) { return conflict(one, access); });
        other != open.end()) {
        call.error(Kind::RmaRace,
                   [&] {
                       return format("%s %s %s of rank %d's window, which %s{at} %s in the same epoch. "
                                     "Complete that call first.",
                                     call.name(), verbOf(access), sharedBytes(access, *other).c_str(),
                                     window.comm->worldRank(target), nameOf(other->id), verbOf(*other));
                   },
                   {"pending", other->site});
    }
    if (pending && open.size() < mostPending) {
        open.push_back(access);
    }
    // A target gets the logs of all origins at once, and counts their bytes in an int.
    const auto room =
        std::min(mostLogged, INT32_MAX / sizeof(Access) / static_cast<std::size_t>(window.comm->size));
    if (logged && window.loggedCount < room) {
        ++window.loggedCount;
        window.logged[target].push_back(access);
    } else if (logged || open.size() == mostPending) {
        noteLimit("Of a rank's one-sided calls between two fences, only the first 16,384 are compared with "
                  "other ranks', and the "
                  "first 256 for each target with its own.");
    }
}

void exchangeAccesses(const Call& call, Window& window) {
    auto accesses = fetchAccesses(window);
    std::erase_if(accesses, [&](Access& access) { return !renumber(window, access); });
    for (const Access& access : accesses) {
        if (window.noPutSince != nullptr && access.writes && access.synchrony == Synchrony::Fence &&
            access.epoch == window.fences) {
            call.error(Kind::RmaEpoch,
                       [&] {
                           return format("%s from {who}{at} has written this rank's window, though its fence "
                                         "had asserted MPI_MODE_NOPUT.",
                                         nameOf(access.id));
                       },
                       {"accessed", access.site, window.comm->worldRank(access.origin)},
                       {"asserted", window.noPutSince->key});
        }
    }
    const auto epochOf = [](const Access& access) { return std::pair(access.synchrony, access.epoch); };
    std::ranges::stable_sort(
        accesses, {}, [&](const Access& access) { return std::pair(epochOf(access), access.bytes.from); });
    constexpr std::ptrdiff_t reach = 64; // or a counter that all ranks update would cost its square
    for (auto one = accesses.begin(); one != accesses.end(); ++one) {
        for (auto other = one + 1; other != accesses.end() && other - one <= reach &&
                                   epochOf(*other) == epochOf(*one) && other->bytes.from < one->bytes.to;
             ++other) {
            if (one->origin == other->origin || !conflict(*one, *other)) {
                continue;
            }
            // Under locks the ranks may have kept apart by means that MPI does not see.
            const int second = window.comm->worldRank(other->origin);
            report({Kind::RmaRace,
                    one->synchrony != Synchrony::SharedLock,
                    call.site,
                    {"accessed", one->site, window.comm->worldRank(one->origin)},
                    {"accessed", other->site, second}},
                   [&] {
                       return format("In one epoch, %s from {who}{at} %s %s of this rank's window, and %s "
                                     "from rank %d %s them.",
                                     nameOf(one->id), verbOf(*one), sharedBytes(*one, *other).c_str(),
                                     nameOf(other->id), second, verbOf(*other));
                   });
        }
    }
}

} // namespace rankdbg::check
