#pragma once

#include "io/task.hpp"
#include "session/snapshot/snapshot.hpp"

namespace rankdbg::session {

class Engine;

// Leaves every rank as it found it, running or stopped and in the same frame, and emits no event for that.
// A rank in the middle of a step would lose its goal, so it is halted only when the job is about to end.
Task<Snapshot> takeSnapshot(Engine& engine, Occasion occasion, RankSet suspects);

} // namespace rankdbg::session
