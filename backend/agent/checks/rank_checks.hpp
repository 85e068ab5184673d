// The agent's side of the checks of one rank: it turns their records and their signals into findings.
#pragma once

#include "agent/checks/float_traps.hpp"
#include "agent/checks/rank_heap.hpp"
#include "wire/contact.hpp"

namespace rankdbg::agent {

class ChangeReporter;
class HaltClassifier;

class RankChecks {
public:
    RankChecks(DebuggedRank& rank, io::Loop& loop, ChangeReporter& reporter, const wire::Contact& contact)
        : rank_(rank), loop_(loop), reporter_(reporter), shellStack_(contact.shellStack), heap_(rank),
          floatTraps_(rank, loop) {}

    // Each gives nothing if the rank should run on. This one is for a thread at the checks' trap.
    Task<std::optional<Stop>> classify(mi::ThreadId thread);
    // For a halt that FloatTraps has taken.
    Task<std::optional<Stop>> classifyException(mi::Halt halt, HaltClassifier& catchpoints);
    // True for a fault at a guard page, which the rank's own handler is going to report.
    Task<bool> claimsFault(mi::Halt halt);
    // Adds to a stop at a fault what is known of the stack's overflow.
    Task<Stop> explainFault(mi::Halt halt, Stop stop);

    // Called in MPI_Finalize and at the exit. The variables of a Fortran main program keep their memory for
    // good, but are gone by the exit, so for such a program the first is the end.
    Task<> reportLeaks(mi::ThreadId thread, bool exiting);

    // The rank counts the repeats of a finding by itself. This passes on those since the last time.
    Task<> reportRepeats();
    // False if the checks hold no call of this rank.
    Task<bool> release(check::Release why);
    void suppress(std::vector<Suppression> all) { suppressions_ = std::move(all); }
    [[nodiscard]] bool isSuppressed(const event::Finding& finding) const;

    // It must be used on a fiber.
    [[nodiscard]] std::shared_ptr<symbols::Memory> memory(mi::ThreadId thread) const;
    RankHeap& heap() { return heap_; }
    FloatTraps& floatTraps() { return floatTraps_; }

private:
    struct Counted {
        event::Finding finding;
        std::int64_t told = 0;
    };

    // Runs the work on a fiber. It gives nothing if it fails.
    template <class T>
    Task<std::optional<T>> inspect(mi::ThreadId thread,
                                   std::function<std::optional<T>(const Inspection&)> work);
    Task<Result<check::Record>> readRecord(mi::ThreadId thread);
    Task<std::uint64_t> faultAddress(mi::ThreadId thread);
    event::Finding findingOf(const check::Record& record, const Inspection& at);
    event::Finding placed(event::Finding finding, const Stack& stack);
    void noteLimit(std::string text);

    DebuggedRank& rank_;
    io::Loop& loop_;
    ChangeReporter& reporter_;
    const std::string& shellStack_;
    std::vector<Suppression> suppressions_;
    RankHeap heap_;
    FloatTraps floatTraps_;
    bool leaksReported_ = false;
    std::map<std::uint64_t, Counted> counted_; // by the address of the counter
    std::vector<std::pair<std::string, Place>> toldOfBuffers_;
};

} // namespace rankdbg::agent
