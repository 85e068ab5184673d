// What each of the session's events means to the editor.

#include "dap/adapter.hpp"

#include "present/format.hpp"
#include "syntax/commands/command_table.hpp"

#include <fmt/core.h>

namespace rankdbg::dap {
namespace {

template <class... Events>
bool isAnyOf(const Event& event) {
    return (std::holds_alternative<Events>(event) || ...);
}

} // namespace

void Adapter::heard(const Event& event) {
    const auto* state = std::get_if<event::Job>(&event);
    if (accepted_ && (isAnyOf<event::Progress, event::Ready>(event) ||
                      (state != nullptr && state->state != JobState::Ended))) {
        accepted_->resolve();
    }
    if (replaced_) {
        return;
    }
    // The events of one stop come together, and the watch of $rank always follows them.
    const bool settled = !isAnyOf<event::Stopped, event::Exited, event::Lost>(event) && job.settle();
    if (!intercept || !intercept(event)) {
        show(event);
    }
    if (settled && phase_ == Phase::Starting && !job.all.empty()) {
        phase_ = Phase::Ready;
        editor.endProgress();
        offerConfiguration();
        if (configured_) {
            later(&Adapter::begin);
        }
    }
    if (!working_ && (settled || isAnyOf<event::Running, event::Breakpoints, event::Settings>(event))) {
        announce();
    }
    if (settled && phase_ == Phase::Ready && job.live().empty()) {
        ranksEnded();
    }
}

void Adapter::report(const CommandResult& result) {
    editor.say(formatResult(result));
    editor.say(result.error.value_or(""), "stderr");
    // Its message would name the file that was written.
    if (const auto found = findCommand(result.command);
        found && found->spec->name == "snapshot" && result.ok && !result.message) {
        editor.say("The snapshot was not kept. Name a file, as in `snapshot now.html` (or .json or .txt), or "
                   "set \"reports\". `where` shows the stacks here.",
                   "stderr");
    }
}

void Adapter::show(const Event& event) {
    const auto left = [this](const auto& ending, const std::string& how, bool well) {
        job.note(ending);
        frames.forget(ending.ranks);
        editor.say(fmt::format("[{}] {}", ending.ranks.toString(), how), well ? "console" : "stderr");
        link.ask(command::Focus(), job.all); // no watch follows an exit, so this answer ends the burst
    };
    std::visit(
        Overloaded{
            [&](const event::Job& state) {
                jobEnded_ = state.state == JobState::Ended;
                if (state.scheduler != "local" &&
                    std::exchange(jobLine_, formatJob(state)) != formatJob(state)) {
                    editor.say(jobLine_);
                    editor.updateProgress(jobLine_);
                }
            },
            [&](const event::Progress& progress) {
                editor.updateProgress(
                    fmt::format("{} of {} ranks attached", progress.attached, progress.total),
                    progress.attached * 100 / std::max(progress.total, 1));
            },
            [&](const event::Ready& ready) { job.note(ready); },
            [&](const event::Settings& settings) {
                if (std::exchange(job.settings, settings).focus != settings.focus && begun_) {
                    stops.focusChanged();
                }
            },
            [&](const event::Running& running) {
                job.note(running);
                frames.forget(running.ranks);
            },
            [&](const event::Stopped& stopped) {
                job.note(stopped);
                frames.forget(stopped.ranks & job.stopped); // a `gdb` command can move a stopped rank
                breakpoints.noteHit(stopped);
                editor.say(sources.warnOnce(stopped.stop.place), "important");
            },
            [&](const event::Exited& exited) { left(exited, formatExit(exited.exit), exited.exit.clean()); },
            [&](const event::Lost& lost) { left(lost, "lost. " + lost.reason, false); },
            [&](const event::Output& output) { editor.show(output); },
            [&](const event::Watch& watch) {
                editor.say(watch.number.value == 0 || watch.groups.empty() ? "" : formatWatch(watch));
            },
            [&](const event::Trace& trace) { editor.say(breakpoints.describe(trace)); },
            [&](const event::Breakpoints& list) { breakpoints.note(list); },
            [&](const event::Notice& notice) {
                if (notice.severity == Severity::Error) {
                    complained(notice.text, "important");
                } else {
                    editor.say("rankdbg: " + notice.text);
                }
            },
            [&](const event::Diagnosis& diagnosis) {
                editor.say(diagnosis.text);
                if (diagnosis.verdict == Verdict::Deadlock) {
                    stops.deadlocked(diagnosis);
                }
            },
            [&](const event::Queues& queues) { editor.say(queues.text); },
            [&](const CommandResult& result) {
                if (!result.id) { // of a script
                    frames.reselected();
                    report(result);
                }
            },
            [](const event::Hello&) {}},
        event);
}

} // namespace rankdbg::dap
