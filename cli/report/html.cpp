// The report as one page. It has no script, and its policy forbids the browser to fetch anything.

#include "cli/report/html.hpp"

#include "base/json_names.hpp"
#include "present/format.hpp"
#include "present/format_findings.hpp"

#include <fmt/core.h>

namespace rankdbg::cli::report {
namespace html {

Markup ranksLabel(const RankSet& ranks, const RankSet& failing) {
    return tagWith((ranks - failing).empty() ? "span.ranks.failed" : "span.ranks",
                   {{"title", briefly(ranks)}}, ranks.toString());
}

Markup folded(const Markup& summary, const Markup& content, bool open) {
    std::vector<Attribute> attributes;
    if (open) {
        attributes.emplace_back("open", "");
    }
    return content.empty() ? Markup() : tagWith("details", attributes, tag("summary", summary) + content);
}

} // namespace html

namespace {

using namespace html;

Markup preformatted(const std::string& text) {
    return text.empty() ? Markup() : tag("pre", text);
}

Markup verdict(const Report& report) {
    Markup details;
    for (const auto& detail : report.verdict.details) {
        details += tag("p", detail);
    }
    Markup facts;
    for (const auto& [name, value] : factsOf(report)) {
        facts += tag("dt", name) + tag("dd", value);
    }
    return tag("header." + nameOf(report.verdict.outcome), tag("h1", report.verdict.headline) + details) +
           tag("dl", facts);
}

Markup checks(const Report& report) {
    Markup rows;
    for (const auto& check : report.checks) {
        rows +=
            tag("tr", tag(check.failures > 0 ? "td.bad"
                          : check.runs > 0   ? "td.good"
                                             : "td.faint",
                          tally(check)) +
                          tag("td", tag("code", check.title()) + preformatted(check.message.value_or(""))));
    }
    return rows.empty() ? rows : tag("table", rows);
}

Markup values(const Snapshot& snapshot) {
    std::vector<Variable> watches;
    for (const auto& watch : snapshot.watches) {
        if (watch.number.value != 0) {
            watches.push_back({titleOf(watch), watch.groups});
        }
    }
    auto content = folded("Watches", variables(watches), true);
    const auto& failing = snapshot.suspects;
    int shown = 0;
    for (const auto& frame : snapshot.frames) {
        content += folded(tag("code", frame.function) + " " + ranksLabel(frame.ranks, failing),
                          variables(frame.variables), ++shown <= 3);
    }
    const auto unread = ranksOf(snapshot.stacks).size() > 32;
    return content +
           (unread && !content.empty()
                ? tag("p.faint", "Variables are read from some ranks only: the failing ones, and one of "
                                 "each stack first. Watches are read from all.")
                : Markup());
}

Markup waiting(const Report& report, const Snapshot& snapshot) {
    const bool proved = report.diagnosis && report.diagnosis->verdict == Verdict::Deadlock;
    const auto& diagnosis = proved ? report.diagnosis : snapshot.diagnosis;
    return (diagnosis ? waitGraph(*diagnosis) + preformatted(diagnosis->text) : Markup()) +
           folded("Pending messages", preformatted(snapshot.queues ? snapshot.queues->text : ""), proved);
}

// Each with the source of both its ends.
Markup findings(const Report& report) {
    Markup all;
    for (const auto& finding : report.findings) {
        auto body = tag("p", finding.text);
        auto ends = finding.related;
        ends.insert(ends.begin(), {"caught", finding.ranks, finding.place});
        for (const auto& [role, ranks, place] : ends) {
            body +=
                tag("p", fmt::format("{} in {}, on {}", capitalized(role), describe(place), briefly(ranks)));
            const auto source = report.excerpt(place, 2);
            body += preformatted(source ? formatSource(*source) : "");
        }
        body += tag("p", Markup("For --suppress: ") + tag("code", finding.suppress));
        const bool error = finding.severity == Severity::Error;
        all += folded(ranksLabel(finding.ranks, error ? finding.ranks : RankSet()) +
                          Markup(' ' + headlineOf(finding)),
                      tag("div.nested", body), error);
    }
    return all;
}

Markup output(const Report& report) {
    Markup lines = droppedText(report.output.dropped, "pieces of output");
    for (const auto& piece : report.output.last) {
        lines +=
            piece.stream == Stream::Stderr ? tag("span.bad", outputText(piece)) : Markup(outputText(piece));
    }
    // The box is laid out from its bottom, so that it opens at the last lines.
    return lines.empty() ? lines : tag("div.tail", tag("pre", lines));
}

class Sections {
public:
    void add(const char* id, const char* heading, const Markup& content, const std::string& aside = "") {
        if (!content.empty()) {
            links_ += tagWith("a", {{"href", std::string("#") + id}}, heading);
            body_ +=
                tagWith("section", {{"id", id}}, tag("h2", Markup(heading) + tag("small", aside)) + content);
        }
    }
    [[nodiscard]] Markup markup() const { return tag("nav", links_) + body_; }

private:
    Markup links_;
    Markup body_;
};

} // namespace

std::string toHtml(const Report& report) {
    const auto* main = report.mainSnapshot();
    Sections sections;
    sections.add("findings", "Findings", findings(report));
    if (main != nullptr) {
        const Snapshot& snapshot = main->snapshot;
        sections.add("ranks", "Ranks", rankMap(report, statesOf(snapshot), snapshot.suspects), title(*main));
        sections.add("checks", "Checks", checks(report));
        // In a deadlock the graph is the news.
        const bool stuck = report.verdict.outcome == Outcome::Deadlock;
        sections.add("waiting", "Who waits for whom", stuck ? waiting(report, snapshot) : Markup());
        sections.add("stacks", "Stacks", stacks(report, snapshot), "Outermost call first");
        sections.add("values", "Values", values(snapshot));
        sections.add("waiting", "Who waits for whom", stuck ? Markup() : waiting(report, snapshot));
    } else {
        sections.add("ranks", "Ranks", rankMap(report, report.status, ranksOf(report.failures)));
        sections.add("checks", "Checks", checks(report));
    }
    sections.add("watches", "Watches over time", watchHistory(report));
    sections.add("traces", "Traces", traces(report));
    sections.add("output", "Output", output(report));
    Markup others;
    for (const auto& moment : report.snapshots) {
        if (&moment != main) {
            const Snapshot& snapshot = moment.snapshot;
            others += folded(
                title(moment),
                tag("div.nested", stacks(report, snapshot) + values(snapshot) +
                                      preformatted(snapshot.diagnosis ? snapshot.diagnosis->text : "")),
                false);
        }
    }
    sections.add("snapshots", "Other snapshots", others);
    sections.add("log", "Log",
                 report.log.last.empty() ? Markup() : tag("div.tail", tag("pre", logText(report))));
    sections.add(
        "environment", "Environment",
        folded("Every variable", report.environment ? variables(*report.environment) : Markup(), false));
    const auto head = Markup::trusted(R"(<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
)") + tag("title", report.verdict.headline) +
                      tag("style", Markup::trusted(style));
    return "<!DOCTYPE html>\n" +
           tagWith("html", {{"lang", "en"}},
                   tag("head", head) + tag("body", verdict(report) + sections.markup()))
               .str() +
           '\n';
}

} // namespace rankdbg::cli::report
