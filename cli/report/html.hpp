// The parts of the HTML report. Each is empty if there is nothing to show.
#pragma once

#include "cli/report/markup.hpp"
#include "cli/report/wording.hpp"

namespace rankdbg::cli::report::html {

// The text of style.css.
extern const char* const style;

// A rank set as a label, marked if all of it has failed.
Markup ranksLabel(const RankSet& ranks, const RankSet& failing = {});
Markup folded(const Markup& summary, const Markup& content, bool open);

Markup rankMap(const Report& report, const Groups<RankStatus>& states, const RankSet& failing);
Markup stacks(const Report& report, const Snapshot& snapshot);
Markup waitGraph(const event::Diagnosis& diagnosis);
Markup variables(const std::vector<Variable>& variables);
Markup watchHistory(const Report& report);
Markup traces(const Report& report);

// Empty unless the ranks have different numbers.
Markup plotByRank(const Answers<ValueText>& groups);
// Each point is a time, such as the number of a hit, and the ranks' values then.
using Series = std::vector<std::pair<std::int64_t, Answers<ValueText>>>;
Markup plotOverTime(const Series& series, std::string_view unit);

} // namespace rankdbg::cli::report::html
