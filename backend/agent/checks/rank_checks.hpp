// The agent's side of the libraries of checks in one rank: it turns their records into findings.
#pragma once

#include "agent/checks/rank_findings.hpp"
#include "agent/checks/rank_heap.hpp"

namespace rankdbg::agent {

class RankChecks {
public:
    RankChecks(DebuggedRank& rank, RankFindings& findings, RankHeap& heap)
        : rank_(rank), findings_(findings), heap_(heap) {}

    // For a thread at the checks' trap. Nothing if the rank should run on.
    Task<std::optional<Stop>> classify(mi::ThreadId thread);
    // Called in MPI_Finalize and at the exit. The variables of a Fortran main program keep their memory for
    // good, but are gone by the exit, so for such a program the first is the end.
    Task<> reportLeaks(mi::ThreadId thread, bool exiting);
    // The rank counts the repeats of a finding by itself. This passes on those since the last time.
    Task<> reportRepeats();
    // False if the checks hold no call of this rank.
    Task<bool> release(check::Release why);

private:
    struct Counted {
        event::Finding finding;
        std::int64_t told = 0;
    };

    Task<Result<check::Record>> readRecord(mi::ThreadId thread);
    event::Finding findingOf(const check::Record& record, const Inspection& at);

    DebuggedRank& rank_;
    RankFindings& findings_;
    RankHeap& heap_;
    bool leaksReported_ = false;
    std::map<std::uint64_t, Counted> counted_; // by the address of the counter
    std::vector<std::pair<std::string, Place>> toldOfBuffers_;
};

} // namespace rankdbg::agent
