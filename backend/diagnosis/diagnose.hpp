// Explains a hang from samples of the ranks' MPI records. Pure: docs/hangs.md gives the reasoning.
#pragma once

#include "api/answers.hpp"
#include "api/hang.hpp"
#include "api/mpi_sample.hpp"

namespace rankdbg::diagnosis {

// Every sample of `earlier` was taken before any of `later`. So the ranks whose version is the same in both
// were all in that state at one moment. Of `earlier` only the heads are read.
struct Evidence {
    int worldSize = 0;
    std::vector<mpi::Sample> earlier;
    std::vector<mpi::Sample> later;
};

event::Diagnosis diagnose(const Evidence& evidence);
// The ranks at the heart of a deadlock that a library could let go on, by buffering or by not synchronising.
struct Yielding {
    RankSet inCycle;
    RankSet forsaken; // they wait for ranks that have ended
};
Yielding whoCouldYield(const Evidence& evidence);
// A sentence for each communicator whose members made different collective calls.
std::vector<std::string> disagreements(const Evidence& evidence);

// If one of these ranks is in a receive whose message is too long: both lines and both sizes.
std::optional<std::string> explainTruncation(const Evidence& evidence, const RankSet& ranks);

event::Queues listQueues(const Evidence& evidence, const RankSet& ranks);
event::Queues listRecentCalls(const Evidence& evidence, const RankSet& ranks);

// Explains a job without records. `others` are the ranks that are not stopped; `why` says why records are
// missing.
event::Diagnosis explainStacks(const Answers<Backtrace>& stacks, const Groups<RankStatus>& others,
                               const std::string& why);

// For ranks that exited with code 0 at that place, and never called MPI_Finalize.
std::string explainEarlyExit(const Group<Place>& exit);

} // namespace rankdbg::diagnosis
