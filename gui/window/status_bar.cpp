#include "gui/window/status_bar.hpp"

#include "base/json_names.hpp"
#include "gui/client/wording.hpp"
#include "gui/look/widgets.hpp"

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
        if (const auto* job = std::get_if<event::Job>(&event)) {
            limit_.setRemainingTime(std::chrono::seconds(std::max(job->secondsLeft.value_or(0), 0)));
            showJob();
        }
    });
    connect(&clock_, &QTimer::timeout, this, &StatusBar::showJob);
    clock_.start(std::chrono::seconds(1));
}

void StatusBar::showRanks() {
    const auto& picture = session_->picture();
    QString sentence;
    for (const auto& [ranks, status] : picture.statuses) {
        if (picture.current && ranks.contains(*picture.current)) {
            sentence = statusSentence(ranks, status);
        }
    }
    if (session_->heldUp()) {
        sentence = "A command has not answered yet. Pause (F6) gives it up.";
    } else if (const auto* stop = picture.currentStop();
               stop != nullptr && stop->value.stop.reason == StopReason::Start && session_->controlling()) {
        sentence += ". Click beside a line to set a breakpoint, then Continue (F5).";
    }
    current_->setText(sentence);
    const auto focus = picture.focus == picture.ranks ? "all ranks" : rankPhrase(picture.focus);
    focus_->setText(picture.ranks.empty() ? QString() : "Focus: " + focus);
}

void StatusBar::showJob() {
    const auto& job = session_->picture().job;
    if (const auto target = session_->launch().target;
        !job || target == Target::Cores || target == Target::Report) {
        job_->setText(target == Target::Cores    ? "Core files: read-only"
                      : target == Target::Report ? "Report: read-only"
                                                 : "");
        return;
    }
    auto name =
        job->scheduler == "local" ? "Local job" : schedulerName(job->scheduler) + " job " + text(job->id);
    if (!session_->launch().host.empty()) {
        name += " on " + text(session_->launch().host);
    }
    auto state = text(nameOf(job->state));
    const auto& picture = session_->picture();
    if (job->state == JobState::Running && !picture.ranks.empty() &&
        picture.inState(RankState::Exited) == picture.ranks) {
        state = job->scheduler == "local" ? "program ended" : "program ended, allocation held";
    }
    if (session_->detached()) {
        state = "detached";
    } else if (job->state != JobState::Ended && session_->phase() == Phase::Ending) {
        state = "ending";
    } else if (job->state != JobState::Ended && !session_->alive()) {
        state = "session ended";
    } else if (job->state == JobState::Running && job->secondsLeft) {
        state += ", " + duration(limit_.remainingTime() / 1000) + " left";
    } else if (job->reason) {
        state += " (" + text(*job->reason) + ')';
    }
    job_->setText(name + ": " + state);
    job_->setToolTip(gui::toolTip(job->outputFile ? "Output file: " + text(*job->outputFile) : QString()));
}

} // namespace rankdbg::gui
