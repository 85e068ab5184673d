// Where ranks are, and why. BOOST_DESCRIBE lists each type's JSON fields; base/json_codec.hpp has the rules.
#pragma once

#include "base/exit.hpp"
#include "base/ids.hpp"

#include <boost/describe/enum.hpp>
#include <vector>

namespace rankdbg {

BOOST_DEFINE_ENUM_CLASS(RankState, Starting, Running, Stopped, Exited, Detached, Lost)
BOOST_DEFINE_ENUM_CLASS(StopReason, Start, Breakpoint, Step, Interrupt, Signal, Watchpoint, Catch, Abort,
                        Check)
BOOST_DEFINE_ENUM_CLASS(BreakpointKind, Breakpoint, Watchpoint, Trace, Throw, Syscall, Nan)
// What a watchpoint stops at, if not at a change: a read, or any read or write.
BOOST_DEFINE_ENUM_CLASS(Access, Read, Any)
BOOST_DEFINE_ENUM_CLASS(StopMode, All, Single)
BOOST_DEFINE_ENUM_CLASS(StartAt, Init, Main)
BOOST_DEFINE_ENUM_CLASS(Stream, Stdout, Stderr)
// User: the program's own code. Mpi: one MPI call with all its inner frames. System: libc and the like.
BOOST_DEFINE_ENUM_CLASS(FrameKind, User, Mpi, System)

// A place in the code. Without debug information it has a function and perhaps a library, no more.
struct Place {
    static constexpr bool flatJson = true;
    std::optional<std::string> function;
    std::optional<std::string> file; // the last part of path
    std::optional<int> line;
    std::optional<std::string> path;
    std::optional<std::string> library;
    std::optional<bool> sourceChanged; // the file is newer than the code that runs; only the session sets it
    auto operator<=>(const Place&) const = default;
};
BOOST_DESCRIBE_STRUCT(Place, (), (function, file, line, path, library, sourceChanged))

struct Frame {
    Place place;
    FrameKind kind = FrameKind::User;
    auto operator<=>(const Frame&) const = default;
};
BOOST_DESCRIBE_STRUCT(Frame, (), (place, kind))

// Threads of one rank that have the same frames.
struct ThreadGroup {
    std::string threads; // their numbers, written as a rank set is
    std::vector<Frame> frames;
    std::optional<bool> selected;
    std::optional<bool> helper; // MPI or another library started it for itself
    auto operator<=>(const ThreadGroup&) const = default;
};
BOOST_DESCRIBE_STRUCT(ThreadGroup, (), (threads, frames, selected, helper))

// Why a rank stopped. The place is the user's innermost frame.
struct Stop {
    static constexpr bool flatJson = true;
    StopReason reason = StopReason::Interrupt;
    Place place;
    std::optional<std::string> inside; // the MPI or system call that the user's frame is in
    std::optional<BreakpointId> breakpoint;
    std::optional<std::string> signal;
    std::optional<std::string> returned; // the result of the function that finish left
    std::optional<std::string> note;     // such as why a condition could not be tested
    std::optional<std::string> cause;    // of a failure, such as "MPI_Abort"; docs/protocol.md lists them
    std::optional<int> code;             // what the rank is about to exit with
    std::optional<bool> requested;       // `handle` asked for a stop at this signal, which is thus no failure
    std::optional<std::vector<BreakpointId>> also; // the other breakpoints that were hit at this address

    [[nodiscard]] bool failure() const {
        return (reason == StopReason::Signal && !requested) || reason == StopReason::Abort ||
               reason == StopReason::Check;
    }
    [[nodiscard]] std::vector<BreakpointId> breakpoints() const {
        auto all = also.value_or(std::vector<BreakpointId>());
        if (breakpoint) {
            all.insert(all.begin(), *breakpoint);
        }
        return all;
    }
    auto operator<=>(const Stop&) const = default;
};
BOOST_DESCRIBE_STRUCT(Stop, (),
                      (reason, place, inside, breakpoint, signal, returned, note, cause, code, requested,
                       also))

} // namespace rankdbg
