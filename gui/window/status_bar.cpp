#include "gui/window/status_bar.hpp"

#include "base/json_names.hpp"
#include "gui/look/widgets.hpp"
#include "gui/session/wording.hpp"

#include <QLabel>

namespace rankdbg::gui {

StatusBar::StatusBar(Session& session)
    : session_(&session), current_(named(plainLabel(), "currentStatus")),
      focus_(named(plainLabel(), "focusStatus")), job_(named(plainLabel(), "jobStatus")) {
    setSizeGripEnabled(false);
    current_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred); // C++ names can be very long
    for (auto* label : {current_, focus_, job_}) {
        label->setContentsMargins(6, 0, 10, 0);
    }
    addWidget(current_, 1);
    addPermanentWidget(focus_);
    addPermanentWidget(job_);

    connect(session_, &Session::ranksChanged, this, &StatusBar::showRanks);
    connect(session_, &Session::ranksChanged, this, &StatusBar::showJob);
    connect(session_, &Session::heldUpChanged, this, &StatusBar::showRanks);
    connect(session_, &Session::progressed, this, &StatusBar::showRanks);
    connect(session_, &Session::currentMoved, this, &StatusBar::showRanks);
    connect(session_, &Session::settingsChanged, this, &StatusBar::showRanks);
    connect(session_, &Session::progressed, this, &StatusBar::showJob);
    connect(session_, &Session::received, this, [this](const Event& event) {
        if (const auto* allocation = std::get_if<event::Job>(&event)) {
            limit_.setRemainingTime(std::chrono::seconds(std::max(allocation->secondsLeft.value_or(0), 0)));
            showJob();
        }
    });
    connect(&clock_, &QTimer::timeout, this, &StatusBar::showJob);
    clock_.start(std::chrono::seconds(1));
}

void StatusBar::showRanks() {
    const auto& job = session_->job();
    QString sentence;
    for (const auto& [ranks, status] : job.statuses) {
        if (session_->current() && ranks.contains(*session_->current())) {
            sentence = statusSentence(ranks, status);
        }
    }
    if (session_->heldUp()) {
        sentence = "A command has not answered yet. Pause (F6) gives it up.";
    } else if (const auto* stop = session_->currentStop();
               stop != nullptr && stop->value.stop.reason == StopReason::Start && session_->controlling()) {
        sentence += ". Click beside a line to set a breakpoint, then Continue (F5).";
    }
    current_->setText(sentence);
    const auto focus = job.focus == job.ranks ? "all ranks" : rankPhrase(job.focus);
    focus_->setText(job.ranks.empty() ? QString() : "Focus: " + focus);
}

void StatusBar::showJob() {
    const auto& allocation = session_->job().allocation;
    if (const auto target = session_->launch().target;
        !allocation || target == Target::Cores || target == Target::Report) {
        job_->setText(target == Target::Cores    ? "Core files: read-only"
                      : target == Target::Report ? "Report: read-only"
                                                 : "");
        return;
    }
    auto name = allocation->scheduler == "local"
                    ? "Local job"
                    : schedulerName(allocation->scheduler) + " job " + text(allocation->id);
    if (!session_->launch().host.empty()) {
        name += " on " + text(session_->launch().host);
    }
    auto state = text(nameOf(allocation->state));
    const auto& job = session_->job();
    if (allocation->state == JobState::Running && !job.ranks.empty()) {
        if (job.inState(RankState::Exited) == job.ranks) {
            state = allocation->scheduler == "local" ? "program ended" : "program ended, allocation held";
        } else if (job.running() != job.ranks) {
            state = job.stopped() == job.ranks ? "all ranks stopped" : stateSummary(job);
        }
    }
    if (session_->detached()) {
        state = "detached";
    } else if (allocation->state != JobState::Ended && session_->phase() == Phase::Ending) {
        state = "ending";
    } else if (allocation->state != JobState::Ended && !session_->alive()) {
        state = "session ended";
    } else if (allocation->state == JobState::Running && allocation->secondsLeft) {
        state += ", " + duration(limit_.remainingTime() / 1000) + " left";
    } else if (allocation->reason) {
        state += " (" + text(*allocation->reason) + ')';
    }
    job_->setText(name + ": " + state);
    job_->setToolTip(
        gui::toolTip(allocation->outputFile ? "Output file: " + text(*allocation->outputFile) : QString()));
}

} // namespace rankdbg::gui
