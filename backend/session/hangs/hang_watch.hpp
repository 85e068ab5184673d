// Gathers the ranks' MPI records for a diagnosis, and looks for a deadlock by itself when a rank has been in
// one call for --hang-after. While nothing runs it asks nothing.
#pragma once

#include "api/events.hpp"
#include "session/control/waiter.hpp"

namespace rankdbg::diagnosis {
struct Evidence;
}

namespace rankdbg::session {

class Engine;

class HangWatch {
public:
    explicit HangWatch(Engine& engine) : engine_(engine) {}

    // Runs until the session closes.
    Task<> watch();
    // Whether the ranks that now run are proved to be in a deadlock that ends a batch command's wait.
    [[nodiscard]] bool endsWait() const;
    // For `interrupt`, whose own wait a deadlock must not end.
    void forget() { deadlocked_ = {}; }
    // The stacks of every rank, which this stops. For a wait that a deadlock has ended.
    Task<Answers<Backtrace>> stopDeadlocked(WaitLimit limit);
    // Reports collectives that disagree, if nothing has yet. For the end of a run.
    Task<> review();

    // Adds a note to each stop at a fatal MPI error whose cause the records show.
    Task<> explainMpiErrors(Groups<Stop>& stops);

    // Emits nothing. Without records it leaves both as they are.
    Task<> look(std::optional<event::Diagnosis>& found, std::optional<event::Queues>& queues);

    // Each emits its answer.
    Task<> explain(WaitLimit limit);
    Task<Result<>> listQueues(RankSet ranks, bool recent, WaitLimit limit);

private:
    Task<bool> watchRun();
    // Each costs more than the one before.
    enum class Depth { Heads, Tables, Places, Stacks };

    Task<diagnosis::Evidence> sample(Depth depth, WaitLimit limit);
    Task<std::optional<event::Diagnosis>> examine(Depth depth, WaitLimit limit);
    Task<> releaseHeld(const diagnosis::Evidence& evidence, event::Diagnosis& found);
    Task<> tellStall(RankSet stalled, Clock::duration time);
    void announce(const event::Diagnosis& found);
    [[nodiscard]] std::string whyNoRecords() const;

    Engine& engine_;
    RankSet deadlocked_; // the ranks that ran when it was proved
    bool reviewed_ = false;
};

} // namespace rankdbg::session
