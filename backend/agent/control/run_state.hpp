// The states of one rank in the agent, and the legal moves between them.
#pragma once

#include "api/stops.hpp"
#include <algorithm>
#include <array>

namespace rankdbg::agent {

BOOST_DEFINE_ENUM_CLASS(
    RunState,
    Starting,     // its first stop is not yet reported; it may be running to main
    Stopped,      // every thread is halted, and the session has been told
    Running,      // it continues or steps
    Interrupting, // it runs, and is to stop at the next chance
    RunByGdb,     // one of GDB's own commands has set a thread going
    Halting,      // it is to stop: the other threads are being halted, and its place is being read
    Exited, Detached, Lost)

constexpr bool hasEnded(RunState state) {
    return state == RunState::Exited || state == RunState::Detached || state == RunState::Lost;
}

constexpr bool isLegal(RunState from, RunState to) {
    using enum RunState;
    constexpr std::array<std::pair<RunState, RunState>, 9> moves = {{
        {Starting, Stopped},
        {Stopped, Stopped}, // GDB's `return`, or an assignment to the program counter
        {Stopped, Running},
        {Stopped, RunByGdb},
        {Running, Interrupting},
        {Running, Halting},
        {Interrupting, Halting},
        {RunByGdb, Halting},
        {Halting, Stopped},
    }};
    return hasEnded(to) ? !hasEnded(from) : std::ranges::count(moves, std::pair(from, to)) > 0;
}

// What the session is told.
constexpr RankState rankStateOf(RunState state) {
    switch (state) {
    case RunState::Starting:
        return RankState::Starting;
    case RunState::Stopped:
        return RankState::Stopped;
    case RunState::Exited:
        return RankState::Exited;
    case RunState::Detached:
        return RankState::Detached;
    case RunState::Lost:
        return RankState::Lost;
    default:
        return RankState::Running;
    }
}

} // namespace rankdbg::agent
