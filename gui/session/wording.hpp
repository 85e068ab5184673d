// The words that the window uses for what the session reports. All of it is plain text, but for toolTip.
#pragma once

#include "client/job.hpp"

#include <QString>

namespace rankdbg::gui {

QString text(std::string_view utf8);
// At most `length` characters, the last of which is an ellipsis if any are missing.
QString shorten(const QString& whole, qsizetype length);
QString capitalize(QString sentence);
// Qt takes a tool tip for markup if it looks like it, and the program's text may.
QString toolTip(const QString& plain);

// "0-3,7", or "512 ranks" if that would be longer than `length`.
QString rankLabel(const RankSet& ranks, qsizetype length = 16);
// "rank 3", "ranks 0-3" or "512 ranks".
QString rankPhrase(const RankSet& ranks);
// "a.f90:41", or the library, or nothing.
QString fileAndLine(const Place& place);
// "Running", "Breakpoint", "SIGSEGV", "Exit 3".
QString stateLabel(const client::RunState& status);
// "Ranks 0-3 stopped at breakpoint 1 in halo at a.f90:41".
QString statusSentence(const RankSet& ranks, const client::RunState& status);
// "6 stopped, 2 running".
QString stateSummary(const client::Job& job);
// "Slurm" for "slurm".
QString schedulerName(std::string_view scheduler);
// "1 file" or "1,200 files".
QString counted(qint64 number, const char* noun);
// "1:02:03" or "2:03".
QString duration(qint64 seconds);
// The value, with an ellipsis if it is cut, or else the error.
QString valueText(const Result<ValueText>& answer);
// A line such as "[0-2] 128" for each of the first few groups.
QString valuesByRank(const Answers<ValueText>& groups);
// Why the command failed, as a whole or on some ranks. Empty if it did not.
QString failureOf(const event::CommandResult& result);

} // namespace rankdbg::gui
