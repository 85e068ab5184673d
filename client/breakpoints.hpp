// What a front end reads from the session's description of a breakpoint.
#pragma once

#include "api/command_result.hpp"
#include "api/commands.hpp"

namespace rankdbg::client {

// Where a breakpoint is in the source: its resolved places, or the FILE:LINE that it still waits for.
std::vector<Place> placesOf(const BreakpointInfo& breakpoint);
bool isPending(const BreakpointInfo& breakpoint);
// The request that would set this breakpoint again.
Request requestFor(const BreakpointInfo& breakpoint, const RankSet& allRanks);
// A place from a typed location has only the end of a path.
bool isIn(const Place& place, std::string_view path);
// Its place on the lowest rank where it is in effect. Null if it is pending or failed on every rank.
const BreakpointPlace* firstPlaceOf(const BreakpointInfo& breakpoint);
// Takes the result of `break`. Null if that set none.
const BreakpointInfo* breakpointSetBy(const event::CommandResult& result);

} // namespace rankdbg::client
