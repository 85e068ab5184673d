// Follows a run's start: from the launch, or the attach, until every rank is held or it is clear why not.
#pragma once

#include "io/loop.hpp"
#include "session/nodes/world_selector.hpp"

namespace rankdbg::session {

class Engine;

class Startup {
public:
    explicit Startup(Engine& engine);

    // Tells the user if nothing happens for long, and in a batch run gives up. Each arrival starts it anew.
    void watch();
    void stopWatching() { timer_.cancel(); }
    // For a restart.
    void reset() { worlds_.reset(); }

    wire::down::Verdict claimed(const wire::up::Claim& claim);
    // Every host of a job that we attach to has been searched.
    void searched();
    // Ranks have been attached or lost.
    void changed(const Groups<Label>& lost);
    void launcherEnded(const wire::up::LauncherEnded& ended);

    // Whether the ranks may still fail to arrive. After that they are being given their breakpoints.
    [[nodiscard]] bool awaitsRanks() const;

private:
    void countAttached();
    Task<> becomeReady();
    Task<> copySources(RankSet rank);
    [[nodiscard]] std::string explainEarlyEnd(const Exit& exit) const;
    [[nodiscard]] std::string attachedSoFar() const;

    Engine& engine_;
    WorldSelector worlds_;
    io::Timer timer_;
    bool becomingReady_ = false;
};

} // namespace rankdbg::session
