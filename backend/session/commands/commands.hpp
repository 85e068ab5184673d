// One function for each command. Session::carryOut picks it by the command's type.
#pragma once

#include "session/engine.hpp"

namespace rankdbg::session::commands {

using event::CommandResult;

struct Call {
    Engine& engine;
    RankSet ranks;       // the focus, or what `on` put in its place
    bool chosen = false; // by `on`
};

inline CommandResult failed(const Error& error) {
    return {.ok = false, .error = error.message};
}

inline CommandResult outcomeOf(const Result<>& result) {
    return result ? CommandResult() : failed(result.error());
}

// Fails only if every rank did.
inline CommandResult fromGroups(Answers groups) {
    const bool ok = std::ranges::any_of(groups, [](const auto& group) { return !group.value.error; });
    return {.ok = ok, .groups = std::move(groups)};
}

// Asks those of the ranks that are stopped. The others answer with their state as an error.
Task<wire::Findings> askStopped(Call call, wire::Query query, std::optional<std::size_t> mostValues = {});
// The selected frame's place on the lowest stopped rank, or else where a rank last stopped.
Task<Result<Place>> currentPlace(Call call);
// Completes a location that is a bare line number, or nothing, from the current place.
Task<Result<std::string>> resolveLocation(Call call, std::optional<std::string> location);
std::string locationOf(const std::string& file, int line);
// A source file's path as the build knew it, given where the file is today.
Task<std::string> pathInBuild(Call call, std::string path);
// Adds what to do about a name that no rank knows.
Task<CommandResult> withAdvice(Call call, Answers groups);
// Nothing if the expression is no array of numbers on any rank.
Task<std::optional<CommandResult>> compareArrays(Call call, std::string expression);

// ranks.cpp
Task<CommandResult> execute(Call call, command::Focus command);
Task<CommandResult> execute(Call call, command::NameGroup command);
Task<CommandResult> execute(Call call, command::Status command);
Task<CommandResult> execute(Call call, command::ListFailures command);
Task<CommandResult> execute(Call call, command::FilterOutput command);
// breakpoints.cpp
Task<CommandResult> execute(Call call, command::Break command);
Task<CommandResult> execute(Call call, command::Delete command);
Task<CommandResult> execute(Call call, command::Enable command);
Task<CommandResult> execute(Call call, command::Ignore command);
Task<CommandResult> execute(Call call, command::ListBreakpoints command);
Task<CommandResult> execute(Call call, command::SetStopMode command);
// breakpoint_sets.cpp
Task<CommandResult> execute(Call call, command::SetCondition command);
Task<CommandResult> execute(Call call, command::BreakMatching command);
Task<CommandResult> execute(Call call, command::SaveBreakpoints command);
// running.cpp
Task<CommandResult> execute(Call call, command::Resume command);
Task<CommandResult> execute(Call call, command::Interrupt command);
Task<CommandResult> execute(Call call, command::Wait command);
// backtrace.cpp
Task<CommandResult> execute(Call call, command::Where command);
// looking.cpp
Task<CommandResult> execute(Call call, command::SelectFrame command);
Task<CommandResult> execute(Call call, command::Print command);
Task<CommandResult> execute(Call call, command::Assert command);
Task<CommandResult> execute(Call call, command::Locals command);
Task<CommandResult> execute(Call call, command::Display command);
Task<CommandResult> execute(Call call, command::Undisplay command);
Task<CommandResult> execute(Call call, command::ListThreads command);
Task<CommandResult> execute(Call call, command::SelectThread command);
// data.cpp
Task<CommandResult> execute(Call call, command::Assign command);
Task<CommandResult> execute(Call call, command::Compare command);
Task<CommandResult> execute(Call call, command::Stats command);
Task<CommandResult> execute(Call call, command::Dump command);
Task<CommandResult> execute(Call call, command::Expand command);
Task<CommandResult> execute(Call call, command::Slice command);
// symbols.cpp
Task<CommandResult> execute(Call call, command::DescribeType command);
Task<CommandResult> execute(Call call, command::Examine command);
Task<CommandResult> execute(Call call, command::Disassemble command);
Task<CommandResult> execute(Call call, command::Info command);
Task<CommandResult> execute(Call call, command::ListModules command);
// calls.cpp
Task<CommandResult> execute(Call call, command::CallFunction command);
Task<CommandResult> execute(Call call, command::Printf command);
// gdb_settings.cpp
Task<CommandResult> execute(Call call, command::Skip command);
Task<CommandResult> execute(Call call, command::Handle command);
// source_paths.cpp
Task<CommandResult> execute(Call call, command::Directory command);
Task<CommandResult> execute(Call call, command::SubstitutePath command);
// raw_gdb.cpp
Task<CommandResult> execute(Call call, command::RawGdb command);
// sources.cpp
Task<CommandResult> execute(Call call, command::List command);
Task<CommandResult> execute(Call call, command::ReadSource command);
Task<CommandResult> execute(Call call, command::ListSources command);
// job.cpp
Task<CommandResult> execute(Call call, command::Environment command);
Task<CommandResult> execute(Call call, command::Input command);
Task<CommandResult> execute(Call call, command::Restart command);
// hangs.cpp
Task<CommandResult> execute(Call call, command::Why command);
Task<CommandResult> execute(Call call, command::Queues command);
// completion.cpp
Task<CommandResult> execute(Call call, command::Complete command);
Task<CommandResult> execute(Call call, command::Help command);

// The session itself carries this one out.
inline Task<CommandResult> execute(Call /*call*/, command::Quit /*command*/) {
    co_return CommandResult();
}

} // namespace rankdbg::session::commands
