#include "dap/event_reporter.hpp"

#include "present/format.hpp"
#include "present/format_findings.hpp"
#include "syntax/commands/command_table.hpp"

#include <fmt/core.h>

namespace rankdbg::dap {

void EventReporter::showResult(const event::CommandResult& result) {
    editor_.say(formatResult(result));
    editor_.say(result.error.value_or(""), "stderr");
    // Its message would name the file that was written.
    if (const auto found = findCommand(result.command);
        found && found->spec->name == "snapshot" && result.ok && !result.message) {
        editor_.say(
            "The snapshot was not kept. Name a file, as in `snapshot now.html` (or .json or .txt), or "
            "set \"reports\". `where` shows the stacks here.",
            "stderr");
    }
}

void EventReporter::show(const Event& event) {
    const auto left = [this](const auto& ending, const std::string& how, bool well) {
        editor_.say(fmt::format("[{}] {}", ending.ranks.toString(), how), well ? "console" : "stderr");
    };
    std::visit(
        Overloaded{
            [&](const event::Job& state) {
                if (state.scheduler != "local" &&
                    std::exchange(jobLine_, formatJob(state)) != formatJob(state)) {
                    editor_.say(jobLine_);
                    editor_.updateProgress(jobLine_);
                }
            },
            [&](const event::Progress& progress) {
                editor_.updateProgress(
                    fmt::format("{} of {} ranks attached", progress.attached, progress.total),
                    progress.attached * 100 / std::max(progress.total, 1));
            },
            [&](const event::Stopped& stopped) {
                editor_.say(sources_.warnOnce(stopped.stop.place), "important");
            },
            [&](const event::Exited& exited) { left(exited, formatExit(exited.exit), exited.exit.clean()); },
            [&](const event::Lost& lost) { left(lost, "lost. " + lost.reason, false); },
            [&](const event::Output& output) { editor_.show(output); },
            [&](const event::Watch& watch) {
                editor_.say(watch.number.value == 0 || watch.groups.empty() ? "" : formatWatch(watch));
            },
            [&](const event::Trace& trace) { editor_.say(linesOf(trace)); },
            [&](const event::Notice& notice) {
                if (notice.severity != Severity::Error) { // which may be why the launch fails: see Lifecycle
                    editor_.say("rankdbg: " + notice.text);
                }
            },
            [&](const event::Question& question) {
                editor_.tell("rankdbg/question",
                             news::Question{question.number, question.text, question.secret});
            },
            [&](const event::Finding& finding) { editor_.say(formatFindingInFull(finding)); },
            [&](const event::Diagnosis& diagnosis) { editor_.say(diagnosis.text); },
            [&](const event::Queues& queues) { editor_.say(queues.text); },
            [&](const event::CommandResult& result) {
                if (!result.id) { // of a script
                    showResult(result);
                }
            },
            [](const auto&) {}},
        event);
}

// The lines of a logpoint, or of a tracepoint from the console.
std::string EventReporter::linesOf(const event::Trace& trace) const {
    const auto* entry = breakpoints_.find(trace.number);
    if (entry == nullptr || !entry->log) {
        return formatTrace(trace);
    }
    const int nth = entry->hits.passes + 1;
    if ((entry->hits.once && trace.hit != nth) || (entry->hits.repeats && trace.hit % nth != 0)) {
        return "";
    }
    std::string text;
    for (const auto& [ranks, answer] : trace.groups) {
        text += fmt::format("[{}] {}\n", ranks.toString(), entry->log->fill(answer ? answer->value : ""));
    }
    return text;
}

} // namespace rankdbg::dap
