// Values side by side across ranks, and over time.

#include "cli/report/html.hpp"

#include "base/text.hpp"
#include "present/comparison.hpp"
#include "present/format.hpp"
#include "present/format_data.hpp"

#include <fmt/core.h>

namespace rankdbg::cli::report::html {
namespace {

Markup valueText(const Result<ValueText>& answer) {
    constexpr std::size_t longest = 110;
    if (!answer) {
        return tag("span.faint", answer.error().message);
    }
    const auto text = answer->value + (answer->cut ? " (cut)" : "");
    return text.size() <= longest
               ? tag("code", text)
               : folded(tag("code", text.substr(0, std::min(text.rfind(' ', longest), longest)) + " ..."),
                        tag("code", text), false);
}

// The odd ranks come first, so that they are never among those that are folded away.
Markup sideBySide(Answers<ValueText> groups) {
    constexpr std::size_t mostShown = 8;
    constexpr std::size_t mostKept = 256;
    const auto odd = ranksOf(compareRanks(groups).odd);
    if (groups.size() > mostShown) {
        std::ranges::stable_partition(groups, [&](const auto& group) { return group.ranks.intersects(odd); });
    }
    Markup shown;
    Markup rest;
    for (std::size_t i = 0; i < std::min(groups.size(), mostKept); ++i) {
        const auto& [ranks, answer] = groups[i];
        (i < mostShown ? shown : rest) +=
            tag(ranks.intersects(odd) ? "div.value.odd" : "div.value", ranksLabel(ranks) + valueText(answer));
    }
    if (groups.size() > mostKept) {
        rest += tag("div.faint", "The JSON report has the rest.");
    }
    return shown +
           (rest.empty() ? rest : folded(fmt::format("{} more", groups.size() - mostShown), rest, false));
}

Markup seriesRow(const std::string& name, const Series& series, std::string_view unit) {
    return tag("tr", tag("th", tag("code", name)) + tag("td.values", sideBySide(series.back().second)) +
                         tag("td.plot", plotOverTime(series, unit)));
}

Answers<ValueText> partOf(const Answers<ValueText>& logged, const std::vector<std::string>& expressions,
                          std::size_t index) {
    Merger<Result<ValueText>> merger;
    for (const auto& [ranks, answer] : logged) {
        if (const auto part = loggedPart(answer ? answer->value : "", expressions, index)) {
            merger.add(ranks, ValueText{*part});
        }
    }
    return merger.take();
}

Markup tracePlots(const Report& report, const BreakpointInfo& tracepoint) {
    Markup rows;
    for (std::size_t index = 0; index < tracepoint.expressions.size(); ++index) {
        std::map<std::int64_t, Merger<Result<ValueText>>> byHit; // slower ranks log the same hit later
        for (const auto& trace : report.traces.last) {
            if (trace.number == tracepoint.number) {
                byHit[trace.hit].add(partOf(trace.groups, tracepoint.expressions, index));
            }
        }
        Series series;
        for (auto& [hit, values] : byHit) {
            series.emplace_back(hit, values.take());
        }
        rows += series.empty() ? Markup() : seriesRow(tracepoint.expressions[index], series, "hit");
    }
    return rows.empty() ? rows
                        : tag("h3", fmt::format("Trace {} at {}", tracepoint.number.value,
                                                baseName(tracepoint.location)) +
                                        tag("small", "With the last values")) +
                              tag("table.variables", rows);
}

} // namespace

Markup variables(const std::vector<Variable>& variables) {
    Markup rows;
    for (const auto& variable : variables) {
        rows +=
            tag("tr", tag("th", tag("code", variable.name)) + tag("td.values", sideBySide(variable.groups)) +
                          tag("td.plot", plotByRank(variable.groups)));
    }
    return rows.empty() ? rows : tag("table.variables", rows);
}

Markup watchHistory(const Report& report) {
    std::map<std::string, Series> byExpression;
    for (const auto& watch : report.watches.last) {
        auto& series = byExpression[titleOf(watch)];
        series.emplace_back(static_cast<int>(series.size()) + 1, watch.groups);
    }
    Markup rows;
    for (const auto& [expression, series] : byExpression) {
        rows += seriesRow(expression, series, "stop");
    }
    return rows.empty() ? rows : tag("table.variables", rows);
}

Markup traces(const Report& report) {
    Markup plots;
    for (const auto& breakpoint : report.breakpoints) {
        plots += tracePlots(report, breakpoint);
    }
    auto lines = droppedText(report.traces.dropped, "hits");
    for (const auto& trace : report.traces.last) {
        lines += formatTrace(trace);
    }
    return plots + (lines.empty() ? Markup() : tag("div.tail", tag("pre", lines)));
}

} // namespace rankdbg::cli::report::html
