// A request: one of the typed commands, with the ranks and the frame that it is for.
#pragma once

#include "api/commands/breakpoints.hpp"
#include "api/commands/browsing.hpp"
#include "api/commands/checks.hpp"
#include "api/commands/job.hpp"
#include "api/commands/running.hpp"
#include "api/commands/stacks.hpp"
#include "api/commands/symbols.hpp"
#include "api/commands/values.hpp"

namespace rankdbg {

using Command = std::variant<
    command::Focus, command::NameGroup, command::State, command::Status, command::Break, command::Delete,
    command::Enable, command::Ignore, command::ListBreakpoints, command::SetStopMode, command::Resume,
    command::Interrupt, command::Wait, command::Where, command::SelectFrame, command::List,
    command::ReadSource, command::ListSources, command::Print, command::Assert, command::Locals,
    command::Display, command::Undisplay, command::Complete, command::Assign, command::Compare,
    command::Stats, command::Dump, command::Expand, command::Slice, command::ListThreads,
    command::SelectThread, command::ListFailures, command::FilterOutput, command::RawGdb, command::Help,
    command::Environment, command::Input, command::Restart, command::Why, command::Queues, command::Quit,
    command::DescribeType, command::Examine, command::CallFunction, command::Printf, command::Disassemble,
    command::Info, command::ListModules, command::SetCondition, command::BreakMatching,
    command::SaveBreakpoints, command::Skip, command::Handle, command::Directory, command::SubstitutePath,
    command::ListFindings, command::Suppress, command::ShowHeap, command::DescribeBlock, command::FindLeaks,
    command::ListFiles, command::FindSymbols, command::ListOutline, command::FindDefinition,
    command::ListGlobals, command::SearchSources, command::Inspect, command::ReadGrid, command::Kill>;

// Where a command that looks does so. What is absent is as selected, and the selection stays as it is.
// With only a thread, the frame is that thread's innermost one in the user's code.
struct Viewpoint {
    static constexpr bool flatJson = true;
    std::optional<int> frame;
    std::optional<int> thread;
    bool operator==(const Viewpoint&) const = default;
};
BOOST_DESCRIBE_STRUCT(Viewpoint, (), (frame, thread))

struct Request {
    Command command;
    std::optional<std::string> ranks; // a rank set or group that replaces the focus for this command
    Viewpoint at;
    std::optional<double> timeout; // in seconds, in the place of --timeout
    bool overtake = false;         // it is answered at once, whatever waits ahead of it
};

Traits traitsOf(const Command& command);

} // namespace rankdbg
