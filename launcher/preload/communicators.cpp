#include "preload/communicators.hpp"

#include "preload/invocation.hpp"

#include <cstdlib>

namespace rankdbg::preload {
namespace {

constexpr int mostComms = decltype(mpi::Records::comms)::capacity;

struct KnownGroup {
    std::uint64_t hash;
    mpi::RunSpan runs;
};
struct Tally {
    std::uint64_t key;
    std::uint64_t count;
};

Word worldGroup = 0;
std::uint64_t releases = 0;
std::array<std::uint64_t, mostComms> releasedAt; // 0 while the handle lives
mpi::Table<KnownGroup, 4096> knownGroups;
mpi::Table<Tally, 4096> tallies;
std::array<std::uint64_t, mostComms> creations;

// The world ranks of a communicator's local or remote group.
class Members {
public:
    Members(Word comm, const char* groupCall) {
        Word group = 0;
        if (groupCall == nullptr || !askMpi(groupCall, comm, &group)) {
            known_ = groupCall == nullptr;
            return;
        }
        askMpi("PMPI_Group_size", handleAt(&group), &size_);
        ranks_ = static_cast<int*>(std::calloc(2 * static_cast<std::size_t>(size_) + 1, sizeof(int)));
        for (int index = 0; ranks_ != nullptr && index < size_; ++index) {
            ranks_[size_ + index] = index;
        }
        known_ = ranks_ != nullptr && askMpi("PMPI_Group_translate_ranks", handleAt(&group), size_,
                                             ranks_ + size_, worldGroup, ranks_);
        askMpi("PMPI_Group_free", &group);
        for (int index = 0; known_ && index < size_; ++index) {
            known_ = ranks_[index] >= 0;
            hash_ = mpi::mix(hash_, static_cast<std::uint64_t>(ranks_[index]));
        }
    }
    ~Members() { std::free(ranks_); }
    Members(const Members&) = delete;
    Members& operator=(const Members&) = delete;

    [[nodiscard]] bool known() const { return known_; }
    [[nodiscard]] std::uint64_t hash() const { return hash_; }

    // Equal groups share their runs of ranks, so a loop that makes and frees communicators fills no table.
    [[nodiscard]] mpi::RunSpan store() const {
        for (int index = 0; index < knownGroups.used; ++index) {
            if (knownGroups[index].hash == hash_) {
                return knownGroups[index].runs;
            }
        }
        auto& runs = records->runs;
        mpi::RunSpan span{runs.used, 0};
        for (int at = 0; at < size_; ++span.count) {
            if (runs.used == decltype(records->runs)::capacity) {
                noteGap(mpi::Gap::Comms);
                break;
            }
            mpi::Run run{ranks_[at], at + 1 < size_ ? ranks_[at + 1] - ranks_[at] : 1, 0};
            for (; at < size_ && ranks_[at] == run.first + run.stride * run.count; ++at) {
                ++run.count;
            }
            runs[runs.used++] = run;
        }
        if (knownGroups.used < decltype(knownGroups)::capacity) {
            knownGroups[knownGroups.used++] = {hash_, span};
        }
        return span;
    }

private:
    int* ranks_ = nullptr;
    int size_ = 0;
    std::uint64_t hash_ = 0;
    bool known_ = false;
};

std::uint64_t countOccurrence(std::uint64_t key) {
    for (int index = 0; index < tallies.used; ++index) {
        if (tallies[index].key == key) {
            return ++tallies[index].count;
        }
    }
    if (tallies.used == decltype(tallies)::capacity) {
        noteGap(mpi::Gap::Comms);
    } else {
        tallies[tallies.used++] = {key, 0};
    }
    return 0;
}

// A freed communicator's counts still matter to slower members, so its row is the last to be used again.
int freeRow() {
    if (records->comms.used < mostComms) {
        return records->comms.used++;
    }
    auto released = releasedAt;
    for (int row = 0; row < records->operations.used; ++row) {
        const auto& operation = records->operations[row];
        if (operation.kind != mpi::Kind::Unused && operation.call.comm >= 0) {
            released[static_cast<std::size_t>(operation.call.comm)] = 0;
        }
    }
    std::size_t oldest = 0; // MPI_COMM_WORLD is never released
    for (std::size_t row = 1; row < released.size(); ++row) {
        oldest = released[row] != 0 && (oldest == 0 || released[row] < released[oldest]) ? row : oldest;
    }
    if (oldest == 0) {
        noteGap(mpi::Gap::Comms);
        return -1;
    }
    forgetChannels(static_cast<int>(oldest));
    return static_cast<int>(oldest);
}

void add(Word handle, const mpi::CommHeader& header, mpi::RunSpan local, mpi::RunSpan remote) {
    releaseComm(header.object, handle);
    if (const int row = freeRow(); row >= 0) {
        records->comms[row] = {.header = header, .local = local, .remote = remote};
        releasedAt[static_cast<std::size_t>(row)] = 0;
        creations[static_cast<std::size_t>(row)] = 0;
        commsByHandle.set(keyOf(header.object, handle), row);
    }
}

std::uint64_t nextChildOf(int parent) {
    return mpi::mix(records->comms[parent].header.id, ++creations[static_cast<std::size_t>(parent)]);
}

} // namespace

void addPredefinedComms(Word world, Word commSelf) {
    int rank = 0;
    int size = 0;
    askMpi("PMPI_Comm_rank", world, &rank);
    askMpi("PMPI_Comm_size", world, &size);
    askMpi("PMPI_Comm_group", world, &worldGroup);
    worldGroup = handleAt(&worldGroup);
    const Change change;
    records->runs[0] = {0, 1, size};
    records->runs[1] = {rank, 1, 1};
    records->runs.used = 2;
    add(world, {.id = 1}, {0, 1}, {});
    add(commSelf, {.id = mpi::mix(2, static_cast<std::uint64_t>(rank) << 8U)}, {1, 1}, {});
    worldHandle = world;
    nameComm(0, "MPI_COMM_WORLD");
    nameComm(1, "MPI_COMM_SELF");
}

void addComm(Word handle, const mpi::Call& origin, bool byTag) {
    if (origin.comm == mpi::unknownComm && !byTag) {
        return;
    }
    if (handle == library.commNull) { // the parent's other members count this creation, so we must too
        const Change change;
        if (!byTag) {
            nextChildOf(origin.comm);
        }
        return;
    }
    int inter = 0;
    askMpi("PMPI_Comm_test_inter", handle, &inter);
    const Members local(handle, "PMPI_Comm_group");
    const Members remote(handle, inter != 0 ? "PMPI_Comm_remote_group" : nullptr);
    const auto members = local.hash() + remote.hash(); // equal on both sides of an intercommunicator
    const Change change;
    // Threads may make communicators by tag at the same time, which only their parents and tags tell apart.
    const bool ofParent = origin.id == mpi::CallId::Comm_create_group && origin.comm != mpi::unknownComm;
    const auto key = mpi::mix(mpi::mix(members, static_cast<std::uint64_t>(origin.tag)),
                              ofParent ? records->comms[origin.comm].header.id : 0);
    const auto id = byTag ? mpi::mix(key, countOccurrence(key)) : mpi::mix(nextChildOf(origin.comm), members);
    if (local.known() && remote.known()) {
        add(handle, {.id = id, .origin = origin}, local.store(), remote.store());
    }
}

void noteCartesian(Word handle) {
    mpi::Cartesian place;
    std::array<int, mpi::Cartesian::mostDimensions> periods{};
    if (handle != library.commNull && askMpi("PMPI_Comm_size", handle, &place.members) &&
        askMpi("PMPI_Cartdim_get", handle, &place.count) && place.count <= mpi::Cartesian::mostDimensions &&
        askMpi("PMPI_Cart_get", handle, place.count, place.dimensions.data(), periods.data(),
               place.coordinates.data())) {
        const Change change;
        records->cartesian = place.members >= records->cartesian.members ? place : records->cartesian;
    }
}

void addTwin(mpi::Object object, Word handle, const mpi::Call& origin, const char* name) {
    if (origin.comm == mpi::unknownComm) {
        return;
    }
    const mpi::Comm& parent = records->comms[origin.comm];
    const auto id = nextChildOf(origin.comm);
    if (handle != 0) {
        add(handle, {.id = id, .origin = origin, .object = object}, parent.local, parent.remote);
        nameComm(commOf(object, handle), name);
    }
}

void nameComm(int comm, const char* name) {
    if (comm != mpi::unknownComm && name != nullptr) {
        auto& kept = records->comms[comm].header.name;
        const auto length = std::strlen(name);
        // A long name keeps its end, which is the most telling part of a file's path.
        std::strncpy(kept.data(), name + (length < kept.size() ? 0 : length - kept.size() + 1),
                     kept.size() - 1);
    }
}

void releaseComm(mpi::Object object, Word handle) {
    if (const int row = commOf(object, handle); row >= 2) {
        releasedAt[static_cast<std::size_t>(row)] = ++releases;
        commsByHandle.erase(keyOf(object, handle));
    }
}

std::uint64_t countCollective(const mpi::Call& call, std::int64_t bytes) {
    mpi::Comm& comm = records->comms[call.comm];
    const auto signature = mpi::signatureOf(call.id, call.peer);
    comm.header.digest = mpi::mix(comm.header.digest, signature);
    const mpi::Collective entry{call.site, ++comm.header.collectives, comm.header.digest, bytes, call.peer,
                                call.id};
    comm.latest[entry.number % comm.latest.size()] = entry;
    const auto home = mpi::mix(0, signature) >> 32U;
    for (std::size_t probe = 0; probe < 4; ++probe) {
        auto& first = comm.firsts[(home + probe) % comm.firsts.size()];
        if (first.number == 0) {
            first = entry;
        }
        if (mpi::signatureOf(first.id, first.root) == signature) {
            break;
        }
    }
    return entry.number;
}

} // namespace rankdbg::preload
