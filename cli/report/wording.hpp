// The words that the formats of a report share.
#pragma once

#include "cli/report/report.hpp"

namespace rankdbg::cli::report {

// "ranks 0-3", or "212 ranks (0,2,4,...)" where that would be long.
std::string briefly(const RankSet& ranks);
std::string capitalized(std::string text);
// "4.2 s" or "1:02:07".
std::string duration(double seconds);
// "At the crash, after 4.2 s".
std::string title(const Moment& moment);
// "2 of 5 failed", "passed" or "never reached".
std::string tally(const Check& check);
// Nothing if none was dropped.
std::string droppedText(std::int64_t dropped, std::string_view what);

// Names and values: the command, the job, the times.
std::vector<std::pair<std::string, std::string>> factsOf(const Report& report);
// These give whole lines.
std::string logText(const Report& report);
std::string outputText(const event::Output& output);
// A result with its error first.
std::string resultText(const event::CommandResult& result);
// Where the ranks were, and what they waited for.
std::string snapshotText(const Snapshot& snapshot);

} // namespace rankdbg::cli::report
