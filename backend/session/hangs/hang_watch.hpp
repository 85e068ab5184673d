// Gathers the ranks' MPI records for a diagnosis, and looks for a deadlock by itself when a rank has been in
// one call for --hang-after. While nothing runs it asks nothing.
#pragma once

#include "api/events.hpp"
#include "io/loop.hpp"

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
    // Adds to the result of a wait that has been given up: why, and in a deadlock the merged stacks.
    Task<> explainWait(event::CommandResult& result, bool timedOut);
    // Reports collectives that disagree, if nothing has yet. For the end of a run.
    Task<> review();

    // Emits nothing. Without records it leaves both as they are.
    Task<> look(std::optional<event::Diagnosis>& found, std::optional<event::Queues>& queues);

    // Each emits its answer.
    Task<> explain();
    Task<Result<>> listQueues(RankSet ranks, bool recent);

private:
    Task<bool> watchRun();
    Task<diagnosis::Evidence> sample(bool tables, bool places, io::Duration limit);
    Task<std::optional<event::Diagnosis>> examine(bool places);
    void announce(const event::Diagnosis& found);
    [[nodiscard]] std::string whyNoRecords() const;

    Engine& engine_;
    RankSet deadlocked_; // the ranks that ran when it was proved
    bool reviewed_ = false;
};

} // namespace rankdbg::session
