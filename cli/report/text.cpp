// The report as plain text, for a terminal or a mail.

#include "cli/report/wording.hpp"
#include "cli/terminal/console.hpp"
#include "present/format.hpp"
#include "present/format_findings.hpp"
#include "present/stack_tree.hpp"

#include <fmt/core.h>

namespace rankdbg::cli::report {
namespace {

std::string section(const std::string& heading, const std::string& body) {
    return body.empty() ? "" : fmt::format("\n{}\n{}\n{}", heading, std::string(heading.size(), '-'), body);
}

std::string mainSections(const Report& report, const Moment& moment) {
    const Snapshot& snapshot = moment.snapshot;
    auto text = section(title(moment),
                        snapshotText(snapshot) + (snapshot.queues ? snapshot.queues->text + '\n' : ""));
    for (const auto& [ranks, stop] : snapshot.stops) {
        if (const auto source = stop.failure() ? report.excerpt(stop.place, 3) : std::nullopt) {
            text += section(fmt::format("Source of {}, {}", describe(stop.place), briefly(ranks)),
                            formatSource(*source));
        }
    }
    for (const auto& frame : snapshot.frames) {
        text += section(fmt::format("Variables of {}, {}", frame.function, briefly(frame.ranks)),
                        formatVariables(frame.variables));
    }
    return text;
}

template <class T, class Format>
std::string tailText(const Tail<T>& tail, std::string_view what, Format format) {
    auto text = droppedText(tail.dropped, what);
    for (const auto& one : tail.last) {
        text += format(one);
    }
    return text;
}

} // namespace

std::string toText(const Report& report) {
    auto text = report.verdict.headline + '\n';
    for (const auto& detail : report.verdict.details) {
        text += detail + '\n';
    }
    text += '\n';
    for (const auto& [name, value] : factsOf(report)) {
        text += fmt::format("{:<8} {}\n", name, value);
    }
    std::string checks;
    for (const auto& check : report.checks) {
        checks += fmt::format("{}: {}\n{}", check.title(), tally(check), check.message.value_or(""));
    }
    std::string findings;
    for (const auto& finding : report.findings) {
        findings += formatFindingInFull(finding);
    }
    text += section("Findings", findings) + section("Checks", checks);
    const auto* main = report.mainSnapshot();
    text += main != nullptr ? mainSections(report, *main) : section("Ranks", formatGroups(report.status));
    for (const auto& moment : report.snapshots) {
        text += &moment == main ? "" : section(title(moment), snapshotText(moment.snapshot));
    }
    text += section("Watches", tailText(report.watches, "values", formatWatch));
    text += section("Traces", tailText(report.traces, "hits", formatTrace));
    text += section("Output", tailText(report.output, "pieces of output", outputText));
    text += section("Log", logText(report));
    text += section("Environment", report.environment ? formatVariables(*report.environment) : "");
    return inert(text);
}

} // namespace rankdbg::cli::report
