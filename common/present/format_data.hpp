// The text for statistics, comparisons, arrays, threads and failures.
#pragma once

#include "api/events.hpp"

namespace rankdbg {

// These give one answer's text, with no newline at its end.
std::string formatAnswer(const Answer& answer);
std::string formatStatistics(const Statistics& statistics);
std::string formatArray(const ArrayData& array);
std::string formatThreads(const std::vector<ThreadGroup>& threads);
// "SIGSEGV", "MPI_Abort with code 3" or "Uncaught exception".
std::string formatCause(const std::optional<std::string>& cause, const std::optional<std::string>& signal,
                        std::optional<int> code);

// These give whole lines.
std::string formatOtherThreads(const Answers& stacks);
std::string formatFrameLocals(const std::vector<FrameLocals>& frames);
std::string formatSummary(const event::CommandResult& result);

} // namespace rankdbg
