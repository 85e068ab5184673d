// The text for each kind of answer. Every function gives whole lines.
#pragma once

#include "api/events.hpp"

namespace rankdbg {

// Lines of a rank set and a text, with the texts aligned.
class RankRows {
public:
    void add(const RankSet& ranks, std::string text) {
        rows_.emplace_back(ranks.toString(), std::move(text));
    }
    [[nodiscard]] std::string text(std::string_view indent = "") const;

private:
    std::vector<std::pair<std::string, std::string>> rows_;
};

std::string formatStop(const Stop& stop);
std::string formatJob(const event::Job& job);
std::string formatExit(const Exit& exit);
std::string formatAnswers(const Answers& groups, std::string_view indent = "");
std::string formatStacks(const Answers& groups);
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
// All but its `error` and `running`. Its last line may lack the newline.
std::string formatResult(const event::CommandResult& result);

} // namespace rankdbg
