// The agent's side of the checks that run inside one rank: it turns their records into findings.
#pragma once

#include "api/finding.hpp"
#include "io/loop.hpp"
#include "io/task.hpp"
#include "mi/types.hpp"
#include "rank_abi/check_records.hpp"

#include <map>

namespace rankdbg::symbols {
class Memory;
}

namespace rankdbg::agent {

class ChangeReporter;
class DebuggedRank;
class Stack;

class RankChecks {
public:
    RankChecks(DebuggedRank& rank, io::Loop& loop, ChangeReporter& reporter,
               const std::vector<Suppression>& suppressions)
        : rank_(rank), loop_(loop), reporter_(reporter), suppressions_(suppressions) {}

    // For a thread at the checks' trap. Nothing if the rank should run on.
    Task<std::optional<Stop>> classify(mi::ThreadId thread);
    // The rank counts the repeats of a finding by itself. This passes on those since the last time.
    Task<> reportRepeats();
    // False if the checks hold no call of this rank.
    Task<bool> release(check::Release why);

private:
    struct Counted {
        event::Finding finding;
        std::int64_t told = 0;
    };

    [[nodiscard]] std::shared_ptr<symbols::Memory> memory(mi::ThreadId thread) const;
    Task<Result<check::Record>> readRecord(mi::ThreadId thread);
    Task<event::Finding> findingOf(check::Record record);
    Task<std::optional<event::Finding>> askDebugInformation(check::Record record, mi::ThreadId thread,
                                                            const Stack* stack);

    DebuggedRank& rank_;
    io::Loop& loop_;
    ChangeReporter& reporter_;
    const std::vector<Suppression>& suppressions_;
    std::map<std::uint64_t, Counted> counted_; // by the address of the counter
    std::vector<std::pair<std::string, Place>> toldOfBuffers_;
};

} // namespace rankdbg::agent
