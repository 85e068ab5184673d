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
    case Phase::Prepared:
        return {"The job has not been started", "You can set breakpoints and watches now."};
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
      launch_(named(new QPushButton("Edit and Try Again"), "editLaunch")),
      open_(named(new QPushButton("Open the Source…"), "openSource")),
      run_(named(new QPushButton("Run"), "runPrepared")),
      box_(new QBoxLayout(QBoxLayout::TopToBottom, this)) {
    setAutoFillBackground(true);
    useCodeFont(command_);
    setTone(run_, "primary");
    open_->setToolTip("Read the program and set breakpoints meanwhile (Ctrl+O)");
    bar_->setTextVisible(false);
    bar_->setFixedHeight(8);
    auto* buttons = new QHBoxLayout;
    buttons->addStretch();
    for (auto* button : {open_, cancel_, launch_, run_}) {
        buttons->addWidget(button);
    }
    buttons->addStretch();
    box_->addStretch();
    for (auto* label : {title_, detail_, command_}) {
        label->setMinimumWidth(1); // a long path must not widen the window
        box_->addWidget(label);
    }
    box_->insertWidget(box_->indexOf(command_), bar_, 0, Qt::AlignCenter);
    box_->addLayout(buttons);
    box_->addStretch();

    connect(open_, &QPushButton::clicked, this, &WaitingPage::sourceRequested);
    connect(run_, &QPushButton::clicked, session_, &Session::runAgain);
    connect(cancel_, &QPushButton::clicked, session_, &Session::end);
    connect(launch_, &QPushButton::clicked, this, &WaitingPage::launchRequested);
    connect(session_, &Session::progressed, this, &WaitingPage::refresh);
    setCompact(false);
}

void WaitingPage::setCompact(bool compact) {
    compact_ = compact;
    auto heading = font();
    heading.setPointSizeF(heading.pointSizeF() * (compact ? 1 : 1.6));
    heading.setBold(compact);
    title_->setFont(heading);
    setBackgroundRole(compact ? QPalette::AlternateBase : QPalette::Base);
    setSizePolicy(QSizePolicy::Ignored, compact ? QSizePolicy::Fixed : QSizePolicy::Ignored);
    box_->setDirection(compact ? QBoxLayout::LeftToRight : QBoxLayout::TopToBottom);
    box_->setContentsMargins(compact ? QMargins(0, 4, 6, 4) : QMargins(32, 12, 32, 12));
    box_->setSpacing(compact ? 10 : 14);
    box_->setStretchFactor(detail_, compact ? 1 : 0);
    for (const int end : {0, box_->count() - 1}) {
        box_->setStretch(end, compact ? 0 : 1);
    }
    for (auto* label : {title_, detail_, command_}) {
        label->setWordWrap(!compact);
        label->setAlignment(compact ? Qt::AlignLeft | Qt::AlignVCenter : Qt::AlignCenter);
    }
    title_->setIndent(compact ? 10 : 0);
    detail_->setSizePolicy(compact ? QSizePolicy::Ignored : QSizePolicy::Preferred, QSizePolicy::Preferred);
    bar_->setFixedWidth(compact ? 100 : 320);
    command_->setVisible(!compact);
    refresh();
}

void WaitingPage::refresh() {
    constexpr qsizetype longestCommand = 400;
    const auto [title, detail] = messageFor(*session_);
    title_->setText(title);
    detail_->setText(compact_ ? detail.section('\n', 0, 0) : detail);
    detail_->setToolTip(compact_ ? gui::toolTip(detail) : QString());
    detail_->setVisible(compact_ || !detail.isEmpty());
    command_->setText(shorten(text(commandLine(session_->launch())), longestCommand));

    const auto& progress = session_->job().progress;
    bar_->setRange(0, progress.total);
    bar_->setValue(progress.attached);
    bar_->setVisible(session_->phase() == Phase::Starting && progress.total > 0);
    cancel_->setVisible(session_->alive());
    cancel_->setEnabled(session_->phase() != Phase::Ending);
    launch_->setVisible(session_->phase() == Phase::Ended);
    run_->setVisible(session_->phase() == Phase::Prepared);
    open_->setVisible(!compact_ && session_->planning());
}

} // namespace rankdbg::gui
