// The text for events, results and their parts. Unless it says otherwise, a function gives whole lines.
#pragma once

#include "api/events.hpp"
#include "present/answer_text.hpp"

namespace rankdbg {

// Neither of these two ends with a newline.
std::string formatStop(const Stop& stop);
std::string formatJob(const event::Job& job);

std::string formatStacks(const Answers<Backtrace>& groups);
std::string formatOtherThreads(const Answers<Backtrace>& stacks);
std::string formatVariables(const std::vector<Variable>& variables);
std::string formatWatch(const event::Watch& watch);
std::string formatTrace(const event::Trace& trace);
std::string formatBreakpoint(const BreakpointInfo& breakpoint);
std::string formatSource(const SourceText& source);
// The expression with its format, as `display` takes it: "/x n". Without a newline.
std::string titleOf(const event::Watch& watch);
// "heat.f90 is newer than ...", without a newline.
std::string formatChangedSource(std::string_view path);
// The "$3 =" above a printed value. It is for people: a script reads rows that begin with their ranks.
std::string formatHistory(const event::CommandResult& result);
// All but its `error`, and the ranks that still run. Its last line may lack the newline.
std::string formatResult(const event::CommandResult& result);

} // namespace rankdbg
