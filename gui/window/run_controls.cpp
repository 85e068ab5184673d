#include "gui/window/run_controls.hpp"

#include "gui/window/tool_bar.hpp"

#include <QActionGroup>
#include <QMenu>

namespace rankdbg::gui {

RunControls::RunControls(Session& session, QMenu& menu, ToolBar& bar, QWidget* focus)
    : QObject(&menu), session_(&session), menu_(&menu), bar_(&bar) {
    addMotion(Glyph::Continue, "Continue", "Resume the ranks in focus", Motion::Continue, "F5");
    pause_ = menu.addAction(icon(Glyph::Pause), "Pause", session_, &Session::pause);
    pause_->setToolTip("Interrupt the ranks in focus, or give up a command that does not answer (F6)");
    bar.addAction(pause_);
    pause_->setShortcuts({Qt::Key_F6, Qt::Key_Pause});
    addMotion(Glyph::Next, "Step Over", "Run to the next line", Motion::Next, "F10");
    addMotion(Glyph::Step, "Step Into", "Run to the next line, entering calls", Motion::Step, "F11");
    addMotion(Glyph::Finish, "Step Out", "Run until this function returns", Motion::Finish, "Shift+F11");
    bar.allowTerse(motions_.mid(1));

    menu.addSeparator();
    bar.addSeparator();
    bar.addWidget(focus);
    bar.addSeparator();
    allStop_ = add(Glyph::Breakpoint, "All-Stop", "A rank that hits a breakpoint stops every rank",
                   command::SetStopMode{StopMode::All});
    singleStop_ = add(Glyph::SingleBreakpoint, "Single-Stop", "Only the ranks that hit a breakpoint stop",
                      command::SetStopMode{StopMode::Single});
    auto* modes = new QActionGroup(this);
    for (auto* mode : {allStop_, singleStop_}) {
        mode->setCheckable(true);
        mode->setIconVisibleInMenu(false);
        modes->addAction(mode);
    }

    connect(session_, &Session::progressed, this, &RunControls::enable);
    connect(session_, &Session::heldUpChanged, this, &RunControls::enable);
    connect(session_, &Session::ranksChanged, this, &RunControls::enable);
    connect(session_, &Session::settingsChanged, this, [this] {
        const auto& job = session_->job();
        allStop_->setChecked(!job.ranks.empty() && job.stopMode == StopMode::All);
        singleStop_->setChecked(!job.ranks.empty() && job.stopMode == StopMode::Single);
        enable();
    });
    enable();
}

QAction* RunControls::add(Glyph glyph, const QString& title, const QString& hint, const Command& command) {
    auto* action =
        menu_->addAction(icon(glyph), title, this, [this, command] { session_->perform({command}); });
    action->setToolTip(hint);
    bar_->addAction(action);
    return action;
}

void RunControls::addMotion(Glyph glyph, const QString& title, const QString& hint, Motion motion,
                            const char* key) {
    auto* action =
        add(glyph, title, hint + " (" + key + ')', command::Resume{.motion = motion, .background = true});
    action->setShortcut(QKeySequence(key));
    action->setIconText(title.section(' ', -1));
    motions_.append(action);
}

void RunControls::enable() {
    const auto& job = session_->job();
    const bool live = session_->controlling();
    const bool anyStopped = job.focus.intersects(job.stopped());
    for (auto* motion : std::as_const(motions_)) {
        motion->setEnabled(live && anyStopped);
    }
    pause_->setEnabled(session_->heldUp() || (live && job.focus.intersects(job.running())));
    allStop_->setEnabled(live);
    singleStop_->setEnabled(live);
}

} // namespace rankdbg::gui
