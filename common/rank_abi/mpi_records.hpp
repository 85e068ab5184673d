// What a rank records of its MPI calls. The preload library writes it into a memfd, and the agent reads it
// there while the rank runs. Pages that are never written cost no memory.
#pragma once

#include "rank_abi/mpi_calls.hpp"

namespace rankdbg::mpi {

constexpr const char* recordsName = "rankdbg-records";
constexpr const char* noRecordsVariable = "RANKDBG_NO_RECORDS";

// Peers and tags are written the same way under every MPI.
constexpr int any = -1;
constexpr int nobody = -2;
constexpr int unknownComm = -1;
constexpr int exclusive = 1; // the tag of such a lock

// A return address in the records; in a sample, the key of its place.
using Site = std::uint64_t;

// The hash is scrambled first: both are often small, and must not cancel.
constexpr std::uint64_t mix(std::uint64_t hash, std::uint64_t value) {
    hash = ((hash + 1) * 0xbf58476d1ce4e5b9U ^ value) * 0x9e3779b97f4a7c15U;
    return hash ^ (hash >> 29U);
}

struct Call {
    Site site = 0;
    int peer = nobody; // or the root
    int tag = 0;
    std::int16_t comm = unknownComm; // an index into the rank's communicators
    CallId id = CallId::Send;
};

enum class Kind : std::uint8_t { Unused, Send, Receive, Probe, Collective, Lock };

// A request, or the part that a blocking call plays.
struct Operation {
    Call call;
    std::int64_t bytes = 0;
    std::uint64_t order = 0;  // receives match in the order of their posting; a collective counts its starts
    std::uint64_t number = 0; // a send's among those of its channel, a collective's on its communicator
    std::uint64_t serial = 0; // with `thread`, the last call that waited for it
    int thread = -1;
    Kind kind = Kind::Unused;
    bool active = false;
    bool persistent = false;
    bool cancelled = false;
};

// The messages to and from one peer, with one tag, on one communicator.
struct Channel {
    Call call; // the last send, if there was one
    std::int64_t bytes = 0;
    std::uint64_t sent = 0;     // begun
    std::uint64_t received = 0; // seen to complete
    struct {
        Site site = 0;
        std::int64_t bytes = 0;
        std::uint64_t number = 0;
    } larger; // the latest send that was larger than the send after it, which a receive may yet truncate
};

struct Collective {
    Site site = 0;
    std::uint64_t number = 0; // from 1
    std::uint64_t digest = 0; // of every signature up to this one
    std::int64_t bytes = -1;  // if they must be equal on all members
    int root = nobody;
    CallId id = CallId::Barrier;
};

constexpr std::uint64_t signatureOf(CallId id, int root) {
    return static_cast<std::uint64_t>(familyOf(id)) << 32U | static_cast<std::uint32_t>(root);
}

// World ranks first, first + stride, and so on.
struct Run {
    int first = 0;
    int stride = 1;
    int count = 0;
};

struct RunSpan {
    int first = 0;
    int count = 0;
};

// Files and windows have collectives of their own, so they count as communicators.
enum class Object : std::uint8_t { Comm, File, Window };

struct CommHeader {
    std::uint64_t id = 0; // equal on all its members
    std::uint64_t collectives = 0;
    std::uint64_t digest = 0;
    Call origin;
    std::array<Call, 2> clash; // the first collectives that two threads were in at once
    bool clashed = false;
    Object object = Object::Comm;
    std::array<char, 64> name{};
};

struct Comm {
    CommHeader header;
    RunSpan local;
    RunSpan remote;                    // empty unless it is an intercommunicator
    std::array<Collective, 16> latest; // by number
    std::array<Collective, 32> firsts; // by signature, to find a disagreement of long ago
};

struct Thread {
    Call call; // in progress, or else the last one
    std::uint64_t serial = 0;
    int tid = 0;
    bool inside = false;
    bool blocking = false;
    bool opaque = false; // it also waits for something that is not recorded

    [[nodiscard]] bool blocked() const { return inside && blocking; }
};

enum class Stage : std::uint8_t { BeforeInit, Running, Finalizing, Finalized };
// Why the records are no longer complete.
enum class Gap : std::uint8_t { None, Requests, Channels, Comms, Threads, Failure, Untraceable, Ungathered };

template <class T, int Capacity>
struct Table {
    static constexpr int capacity = Capacity;
    int used;
    std::array<T, Capacity> rows;

    T& operator[](int index) { return rows[static_cast<std::size_t>(index)]; }
};

// The rank's place in the largest Cartesian communicator that it has made, or the latest of those.
struct Cartesian {
    static constexpr int mostDimensions = 7;
    int members = 0;
    int count = 0; // of dimensions
    std::array<int, mostDimensions> dimensions{};
    std::array<int, mostDimensions> coordinates{};
};

struct Records {
    std::uint64_t version; // odd during a change. A test that finds nothing is no change
    std::uint64_t calls;
    // The versions at the start and the end of the latest unbroken run of locks, unlocks and flushes.
    std::uint64_t windowCallsFrom;
    std::uint64_t windowCallsTo;
    Stage stage;
    Gap gap;
    bool concurrent;             // another thread may call MPI while one is blocked
    std::array<Call, 16> recent; // by `calls`
    Cartesian cartesian;
    Table<int, 64> helpers; // the threads that MPI_Init started
    Table<Thread, 256> threads;
    Table<Operation, 16384> operations;
    Table<Channel, 32768> channels;
    Table<Comm, 1024> comms;
    Table<Run, 65536> runs;
};

} // namespace rankdbg::mpi
