#include "gui/window/waiting_page.hpp"

#include "gui/look/widgets.hpp"
#include "gui/session/wording.hpp"

#include <QBoxLayout>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>

namespace rankdbg::gui {
namespace {

struct Message {
    QString title;
    QString detail;
};

QString whyWaiting(const event::Job& job) {
    QStringList lines;
    if (job.explanation) {
        lines.append(capitalize(text(*job.explanation)));
    }
    if (job.reason) {
        lines.append(schedulerName(job.scheduler) + "'s reason: " + text(*job.reason));
    }
    if (job.expectedStart) {
        lines.append("Expected start: " + text(*job.expectedStart));
    }
    return lines.join('\n');
}

Message whileStarting(const client::Job& job, const Launch& launch) {
    if (job.progress.total > 0) {
        return {QString("%1 of %2 ranks attached").arg(job.progress.attached).arg(job.progress.total), {}};
    }
    if (launch.target != Target::NewJob) {
        return {(launch.target == Target::RunningJob ? "Attaching to " : "Opening ") + text(launch.title),
                {}};
    }
    if (!job.allocation) {
        return {launch.host.empty() ? "Starting the job" : "Connecting to " + text(launch.host), {}};
    }
    if (job.allocation->state == JobState::Pending) {
        return {"Job " + text(job.allocation->id) + " is waiting in the queue", whyWaiting(*job.allocation)};
    }
    if (job.ended()) {
        return {"The job has ended", {}};
    }
    return {"The job is running", "Waiting for its ranks to start."};
}

Message messageFor(const Session& session) {
    const bool ours = session.launch().target == Target::NewJob;
    switch (session.phase()) {
    case Phase::Debugging: // without ranks
        return {"The program did not start again",
                "The allocation is still held. Mend it, and press Run Again."};
    case Phase::Ending:
        return {ours ? "Cancelling the job" : "Ending the session", ours ? "Waiting until it is gone." : ""};
    case Phase::Ended:
        if (session.endedByUser()) {
            return {ours ? "The job was cancelled" : "The session has ended", {}};
        }
        if (session.launch().target == Target::RunningJob) {
            return {"Could not attach to " + text(session.launch().title), {}};
        }
        return {ours ? "The job did not start" : "That could not be opened", {}};
    default:
        return whileStarting(session.job(), session.launch());
    }
}

} // namespace

WaitingPage::WaitingPage(Session& session)
    : session_(&session), title_(named(plainLabel(), "startTitle")),
      detail_(named(plainLabel(), "startDetail")), bar_(new QProgressBar), command_(mutedLabel()),
      cancel_(named(new QPushButton("Cancel"), "cancelStart")),
      launch_(named(new QPushButton("Edit and Try Again"), "editLaunch")) {
    setAutoFillBackground(true);
    setBackgroundRole(QPalette::Base);
    auto large = font();
    large.setPointSizeF(large.pointSizeF() * 1.6);
    title_->setFont(large);
    command_->setFont(codeFont());
    bar_->setTextVisible(false);
    bar_->setFixedSize(320, 8);

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(32, 12, 32, 12);
    column->setSpacing(14);
    column->addStretch();
    for (auto* label : {title_, detail_, command_}) {
        label->setWordWrap(true);
        label->setAlignment(Qt::AlignCenter);
        label->setMinimumWidth(1); // a long path must not widen the window
        column->addWidget(label);
    }
    column->insertWidget(column->indexOf(command_), bar_, 0, Qt::AlignHCenter);
    column->addWidget(cancel_, 0, Qt::AlignHCenter);
    column->addWidget(launch_, 0, Qt::AlignHCenter);
    column->addStretch();

    connect(cancel_, &QPushButton::clicked, session_, &Session::end);
    connect(launch_, &QPushButton::clicked, this, &WaitingPage::launchRequested);
    connect(session_, &Session::progressed, this, &WaitingPage::refresh);
    refresh();
}

void WaitingPage::refresh() {
    constexpr qsizetype longestCommand = 400;
    const auto [title, detail] = messageFor(*session_);
    title_->setText(title);
    detail_->setText(detail);
    detail_->setVisible(!detail.isEmpty());
    command_->setText(shorten(text(commandLine(session_->launch())), longestCommand));

    const auto& progress = session_->job().progress;
    bar_->setRange(0, progress.total);
    bar_->setValue(progress.attached);
    bar_->setVisible(session_->phase() == Phase::Starting && progress.total > 0);
    cancel_->setVisible(session_->alive());
    cancel_->setEnabled(session_->phase() != Phase::Ending);
    launch_->setVisible(!session_->alive());
}

} // namespace rankdbg::gui
