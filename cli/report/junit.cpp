// The report for CI: one test case for the job, and one for each check of the script and each finding.

#include "base/json_names.hpp"
#include "base/text.hpp"
#include "cli/report/markup.hpp"
#include "cli/report/wording.hpp"
#include "present/answer_text.hpp"
#include "present/format_findings.hpp"

#include <fmt/core.h>

namespace rankdbg::cli::report {
namespace {

Markup ownLine(const Markup& element) {
    return Markup("\n") + element;
}

Markup jobFailure(const Report& report) {
    const auto* main = report.mainSnapshot();
    const auto text =
        join(report.verdict.details, "\n") + '\n' + (main != nullptr ? snapshotText(main->snapshot) : "");
    return tagWith("error", {{"type", nameOf(report.verdict.outcome)}, {"message", report.verdict.headline}},
                   text);
}

} // namespace

std::string toJunit(const Report& report) {
    int failures = 0;
    int skipped = 0;
    Markup checks;
    for (const auto& check : report.checks) {
        const auto message = check.message.value_or("");
        Markup outcome;
        if (check.failures > 0) {
            ++failures;
            outcome = tagWith("failure", {{"message", message.substr(0, message.find('\n'))}},
                              capitalized(tally(check)) + ".\n" + message);
        } else if (check.runs == 0) {
            ++skipped;
            outcome = tagWith("skipped", {{"message", "The script never reached it."}});
        }
        checks += ownLine(tagWith("testcase", {{"classname", "rankdbg"}, {"name", check.title()}}, outcome));
    }
    for (const auto& finding : report.findings) {
        const bool error = finding.severity == Severity::Error;
        failures += error ? 1 : 0;
        const auto text = formatFindingInFull(finding);
        checks += ownLine(
            tagWith("testcase",
                    {{"classname", "rankdbg." + finding.kind},
                     {"name", fmt::format("{} in {}", finding.kind, describe(finding.place))}},
                    error ? tagWith("failure", {{"type", finding.kind}, {"message", finding.text}}, text)
                          : tag("system-out", text)));
    }
    // A run that was killed must not pass, whatever its checks had said so far.
    const auto outcome = report.verdict.outcome;
    const bool jobFailed = !report.exitStatus ||
                           (outcome != Outcome::Fine && (outcome != Outcome::CommandFailed || failures == 0));
    auto output = droppedText(report.output.dropped, "pieces of output");
    for (const auto& piece : report.output.last) {
        output += outputText(piece);
    }
    const auto time = fmt::format("{:.3f}", report.seconds);
    const auto job = tagWith("testcase", {{"classname", "rankdbg"}, {"name", "job"}, {"time", time}},
                             jobFailed ? jobFailure(report) : Markup());
    const auto suite = tagWith("testsuite",
                               {{"name", report.command},
                                {"tests", std::to_string(report.checks.size() + report.findings.size() + 1)},
                                {"failures", std::to_string(failures)},
                                {"errors", std::string(jobFailed ? "1" : "0")},
                                {"skipped", std::to_string(skipped)},
                                {"time", time},
                                {"timestamp", report.started.substr(0, report.started.find('Z'))},
                                {"hostname", report.host}},
                               ownLine(job) + checks + ownLine(tag("system-out", output)));
    return R"(<?xml version="1.0" encoding="UTF-8"?>)" + ownLine(tag("testsuites", ownLine(suite))).str() +
           '\n';
}

} // namespace rankdbg::cli::report
