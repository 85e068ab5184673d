// One function for each command. dispatch() picks it by the command's type.
#pragma once

#include "present/breakpoint_script.hpp"
#include "session/commands/call.hpp"

namespace rankdbg::session::commands {

Task<event::CommandResult> dispatch(Call call, Command command);

// The selected frame's place on the lowest stopped rank, or else where a rank last stopped.
Task<Result<Place>> currentPlace(Call call);
// Completes a location that is a bare line number, or nothing, from the current place.
Task<Result<std::string>> resolveLocation(Call call, std::optional<std::string> location);
// A source file's path as the build knew it, given where the file is today.
Task<std::string> pathInBuild(Call call, std::string path);
// Nothing if the expression is no array of numbers on any rank.
Task<std::optional<reply::Compared>> compareArrays(Call call, std::string expression);

// ranks.cpp
Execution<command::Focus> execute(Call call, command::Focus command);
Execution<command::NameGroup> execute(Call call, command::NameGroup command);
Execution<command::Status> execute(Call call, command::Status command);
Execution<command::ListFailures> execute(Call call, command::ListFailures command);
Execution<command::FilterOutput> execute(Call call, command::FilterOutput command);
// checks/check_commands.cpp
Execution<command::ListFindings> execute(Call call, command::ListFindings command);
Execution<command::Suppress> execute(Call call, command::Suppress command);
Execution<command::ShowHeap> execute(Call call, command::ShowHeap command);
Execution<command::DescribeBlock> execute(Call call, command::DescribeBlock command);
Execution<command::FindLeaks> execute(Call call, command::FindLeaks command);
// breakpoints.cpp
Execution<command::Break> execute(Call call, command::Break command);
Execution<command::Delete> execute(Call call, command::Delete command);
Execution<command::Enable> execute(Call call, command::Enable command);
Execution<command::Ignore> execute(Call call, command::Ignore command);
Execution<command::ListBreakpoints> execute(Call call, command::ListBreakpoints command);
Execution<command::SetStopMode> execute(Call call, command::SetStopMode command);
// breakpoint_sets.cpp
Execution<command::SetCondition> execute(Call call, command::SetCondition command);
Execution<command::BreakMatching> execute(Call call, command::BreakMatching command);
Execution<command::SaveBreakpoints> execute(Call call, command::SaveBreakpoints command);
// running.cpp
Execution<command::Resume> execute(Call call, command::Resume command);
Execution<command::Interrupt> execute(Call call, command::Interrupt command);
Execution<command::Wait> execute(Call call, command::Wait command);
// backtrace.cpp
Execution<command::Where> execute(Call call, command::Where command);
// looking.cpp
Execution<command::SelectFrame> execute(Call call, command::SelectFrame command);
Execution<command::Print> execute(Call call, command::Print command);
Execution<command::Assert> execute(Call call, command::Assert command);
Execution<command::Locals> execute(Call call, command::Locals command);
Execution<command::Inspect> execute(Call call, command::Inspect command);
Execution<command::Display> execute(Call call, command::Display command);
Execution<command::Undisplay> execute(Call call, command::Undisplay command);
Execution<command::ListThreads> execute(Call call, command::ListThreads command);
Execution<command::SelectThread> execute(Call call, command::SelectThread command);
// data.cpp
Execution<command::Assign> execute(Call call, command::Assign command);
Execution<command::Compare> execute(Call call, command::Compare command);
Execution<command::Stats> execute(Call call, command::Stats command);
Execution<command::Dump> execute(Call call, command::Dump command);
Execution<command::Expand> execute(Call call, command::Expand command);
Execution<command::Slice> execute(Call call, command::Slice command);
// symbols.cpp
Execution<command::DescribeType> execute(Call call, command::DescribeType command);
Execution<command::Examine> execute(Call call, command::Examine command);
Execution<command::Disassemble> execute(Call call, command::Disassemble command);
Execution<command::Info> execute(Call call, command::Info command);
Execution<command::ListModules> execute(Call call, command::ListModules command);
// calls.cpp
Execution<command::CallFunction> execute(Call call, command::CallFunction command);
Execution<command::Printf> execute(Call call, command::Printf command);
// gdb_settings.cpp
Execution<command::Skip> execute(Call call, command::Skip command);
Execution<command::Handle> execute(Call call, command::Handle command);
// sources/path_commands.cpp
Execution<command::Directory> execute(Call call, command::Directory command);
Execution<command::SubstitutePath> execute(Call call, command::SubstitutePath command);
// raw_gdb.cpp
Execution<command::RawGdb> execute(Call call, command::RawGdb command);
// sources/listing_commands.cpp
Execution<command::List> execute(Call call, command::List command);
Execution<command::ReadSource> execute(Call call, command::ReadSource command);
Execution<command::ListSources> execute(Call call, command::ListSources command);
// state.cpp
Execution<command::State> execute(Call call, command::State command);
// job.cpp
Execution<command::Environment> execute(Call call, command::Environment command);
Execution<command::Input> execute(Call call, command::Input command);
Execution<command::Restart> execute(Call call, command::Restart command);
Execution<command::Kill> execute(Call call, command::Kill command);
Execution<command::ReadGrid> execute(Call call, command::ReadGrid command);
// sources/browsing_commands.cpp
Execution<command::ListFiles> execute(Call call, command::ListFiles command);
Execution<command::FindSymbols> execute(Call call, command::FindSymbols command);
Execution<command::ListOutline> execute(Call call, command::ListOutline command);
Execution<command::FindDefinition> execute(Call call, command::FindDefinition command);
Execution<command::ListGlobals> execute(Call call, command::ListGlobals command);
Execution<command::SearchSources> execute(Call call, command::SearchSources command);
// hangs.cpp
Execution<command::Why> execute(Call call, command::Why command);
Execution<command::Queues> execute(Call call, command::Queues command);
// completion.cpp
Execution<command::Complete> execute(Call call, command::Complete command);
Execution<command::Help> execute(Call call, command::Help command);

// The session itself carries this one out.
inline Execution<command::Quit> execute(Call /*call*/, command::Quit /*command*/) {
    co_return Response<reply::None>();
}

} // namespace rankdbg::session::commands
