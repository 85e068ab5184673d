#include "cli/terminal/text_view.hpp"

#include "base/text.hpp"
#include "present/format.hpp"
#include "present/format_data.hpp"
#include "present/format_findings.hpp"
#include "session/sources/source_reader.hpp"

#include "base/durations.hpp"
#include <fmt/core.h>
#include <unistd.h>

namespace rankdbg::cli {

namespace {

bool isTrouble(const Event& event) {
    return std::visit(Overloaded{
                          [](const event::Stopped& news) { return news.stop.reason != StopReason::Start; },
                          [](const event::Exited& news) { return !news.exit.clean(); },
                          [](const event::Lost&) { return true; },
                          [](const event::Finding& finding) { return finding.severity == Severity::Error; },
                          [](const event::Diagnosis& diagnosis) { return !diagnosis.unasked; },
                          [](const event::CommandResult& result) { return !result.ok; },
                          [](const auto&) { return false; },
                      },
                      event);
}

std::string sourceLineAt(const Place& place) {
    if (!place.path || !place.line) {
        return "";
    }
    return session::readSource(*place.path, *place.line, *place.line).map(formatSource).value_or("") +
           (place.sourceChanged ? "Warning: " + formatChangedSource(*place.path) + '\n' : "");
}

} // namespace

void TextView::show(const Event& event) {
    quiet_ = quiet_ && !isTrouble(event);
    const auto* diagnosis = std::get_if<event::Diagnosis>(&event);
    const bool aside =
        (diagnosis != nullptr && diagnosis->unasked) || std::holds_alternative<event::Notice>(event) ||
        std::holds_alternative<event::Finding>(event) || std::holds_alternative<event::Job>(event);
    if ((quiet_ && !aside) || (!ownsOutput_ && std::holds_alternative<event::Output>(event))) {
        return;
    }
    std::visit([this](const auto& alternative) { show(alternative); }, event);
}

void TextView::show(const event::Job& job) {
    if (job.scheduler == "local") {
        return;
    }
    const auto line = formatJob(job);
    if (std::exchange(lastJobLine_, line) != line) {
        console_.write(line, ownsOutput_ ? Stream::Stdout : Stream::Stderr);
    }
}

void TextView::show(const event::Progress& progress) {
    const auto line = fmt::format("{} of {} ranks attached", progress.attached, progress.total);
    const auto now = std::chrono::steady_clock::now();
    shownFindings_.clear(); // a new run numbers its own
    if (progress.attached == progress.total) {
        console_.write(line);
    } else if (progress.attached == 0) {
        lastProgress_ = now;
    } else if (::isatty(STDOUT_FILENO) != 0 || now - lastProgress_ > durations::betweenProgressLines) {
        lastProgress_ = now;
        console_.writeTransient(line);
    }
}

void TextView::show(const event::Stopped& stopped) {
    if (stopped.stop.reason != StopReason::Check || !stopped.stop.note) { // or its finding has said it all
        console_.write(fmt::format("{}  {}\n", stopped.ranks.toString(), formatStop(stopped.stop)) +
                       sourceLineAt(stopped.stop.place));
    }
}

void TextView::show(const event::Finding& finding) {
    const bool stops = finding.severity == Severity::Error;
    const auto text = shownFindings_.insert(finding.number).second || stops || finding.is(check::Kind::Leak)
                          ? formatFindingInFull(finding)
                          : fmt::format("{}  {}, as above\n", finding.ranks.toString(), headlineOf(finding));
    console_.write(text + (stops && !finding.explainsCrash() ? sourceLineAt(finding.place) : ""),
                   stops || ownsOutput_ ? Stream::Stdout : Stream::Stderr);
}

void TextView::show(const event::Exited& exited) {
    console_.write(fmt::format("{}  {}", exited.ranks.toString(), formatExit(exited.exit)));
}

void TextView::show(const event::Lost& lost) {
    console_.write(fmt::format("{}  lost. {}", lost.ranks.toString(), lost.reason));
}

void TextView::show(const event::Output& output) {
    console_.writeLabelled(output.ranks.empty() ? "" : '[' + output.ranks.toString() + "] ", output.text,
                           output.stream);
}

void TextView::show(const event::Watch& watch) {
    console_.write(watch.groups.empty() ? "" : formatWatch(watch));
}

void TextView::show(const event::Trace& trace) {
    console_.write(formatTrace(trace));
}

void TextView::show(const event::Notice& notice) {
    console_.write("rankdbg: " + notice.text, Stream::Stderr);
}

void TextView::show(const event::CommandResult& result) {
    const bool atPrompt = ::isatty(STDIN_FILENO) != 0 && ::isatty(STDOUT_FILENO) != 0;
    console_.write((atPrompt ? formatHistory(result) : "") + formatResult(result));
    console_.write(result.error.value_or(""), Stream::Stderr);
    if (const auto* waited = result.as<reply::Waited>(); waited != nullptr && waited->running) {
        console_.write(
            fmt::format("Still running: {}. Use `wait` or `interrupt`.", waited->running->describe()));
    }
}

} // namespace rankdbg::cli
