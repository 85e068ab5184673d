// One look at a rank's records, as its agent reports it. Peers and roots are world ranks here.
#pragma once

#include "api/answers.hpp"
#include "rank_abi/mpi_records.hpp"

namespace rankdbg::mpi {

struct CommSample {
    CommHeader header;
    std::vector<Run> local;
    std::vector<Run> remote;
    std::vector<Collective> latest;
    std::vector<Collective> firsts;
};

// The latest fault that the program's own handler took.
struct HandledFault {
    Site site = 0;
    std::uint64_t times = 0; // in a row, by the same instruction at the same address
    std::array<char, 8> signal{};
};

struct SampleHead {
    Rank rank;
    std::uint64_t version = 0;
    std::uint64_t activity = 0;  // unlike the version, it moves with every test that finds nothing
    std::uint64_t windowRun = 0; // constant while it only locks, unlocks and flushes windows; otherwise 0
    HandledFault fault;
    Stage stage = Stage::Running;
    Gap gap = Gap::None;
    bool whole = true; // nothing changed while it was copied
    bool exited = false;
    bool stopped = false;
    bool otherThreads = false; // one that is not blocked may call MPI
    // The library has had the processor in this very call, so it would have buffered what it could.
    bool tried = false;
};

// What a thread's stack adds to the records.
struct Glimpse {
    int thread = 0;                     // an index into the sample's threads
    bool behindLibrary = false;         // its latest recorded call was made by a library
    Place place;                        // the user's own line
    std::optional<std::string> call;    // the MPI call that it is in
    std::optional<std::string> through; // the library's function that the user's line has called
    std::vector<Place> frames;          // the innermost ones
};

struct Sample : SampleHead {
    std::vector<Thread> threads;
    std::vector<Operation> operations; // the active ones, and persistent collectives
    std::vector<Channel> channels;
    std::vector<CommSample> comms;
    std::vector<Call> recent; // oldest first
    std::vector<std::pair<Site, Place>> places;
    std::vector<Glimpse> glimpses;
};

// Rows travel as they lie in memory: a large job has millions, and both ends are of one build.
std::string pack(const Sample& sample);
Result<Sample> unpack(std::string_view bytes);

// Calls `visit` with each Site& of the sample.
template <class Visit>
void forEachSite(Sample& sample, Visit visit) {
    const auto calls = [&](auto& rows) {
        for (auto& row : rows) {
            if constexpr (requires { row.call; }) {
                visit(row.call.site);
            } else {
                visit(row.site);
            }
        }
    };
    visit(sample.fault.site);
    calls(sample.threads);
    calls(sample.operations);
    calls(sample.channels);
    calls(sample.recent);
    for (auto& channel : sample.channels) {
        visit(channel.larger.site);
    }
    for (auto& comm : sample.comms) {
        visit(comm.header.origin.site);
        calls(comm.header.clash);
        calls(comm.latest);
        calls(comm.firsts);
    }
}

} // namespace rankdbg::mpi
