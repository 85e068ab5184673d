#include "gui/window/main_window.hpp"

#include "gui/look/theme.hpp"
#include "gui/look/widgets.hpp"
#include "gui/session/wording.hpp"
#include "gui/source/breakpoint_dialog.hpp"
#include "gui/source/find_bar.hpp"
#include "gui/source/source_editor.hpp"
#include "gui/source/source_view.hpp"
#include "gui/window/banner.hpp"
#include "gui/window/focus_bar.hpp"
#include "gui/window/login_dialog.hpp"
#include "gui/window/run_controls.hpp"
#include "gui/window/start_page.hpp"
#include "gui/window/status_bar.hpp"
#include "gui/window/tool_bar.hpp"
#include "gui/window/workspace.hpp"

#include <QActionGroup>
#include <QCloseEvent>
#include <QMenuBar>
#include <QMessageBox>
#include <QPushButton>
#include <QScreen>
#include <QSettings>
#include <QStackedWidget>

namespace rankdbg::gui {

MainWindow::MainWindow(const std::string& rankdbg)
    : session_(rankdbg), memory_(session_), pages_(new QStackedWidget),
      start_(new StartPage(session_, rankdbg)), workspace_(new Workspace(session_)) {
    upgradeSettings();
    resize(QSize(1366, 768).expandedTo(screen()->availableSize() * 0.9).boundedTo(screen()->availableSize()));
    pages_->addWidget(start_);
    pages_->addWidget(workspace_);
    setCentralWidget(pages_);
    auto* bar = new ToolBar;
    workspace_->addToolBar(bar);
    addJobMenu(*bar);
    addRunMenu(*bar);
    addSourceMenu();
    addViewMenu();
    workspace_->setStatusBar(new StatusBar(session_));

    // On a small screen the window manager's title bar would push the last row off it.
    if (!restoreGeometry(QSettings().value("window/geometry").toByteArray()) &&
        height() > screen()->availableSize().height() * 0.95) {
        setWindowState(Qt::WindowMaximized);
    }
    connect(start_, &StartPage::launched, this, [this](const Launch& launch) {
        pages_->setCurrentWidget(workspace_);
        session_.start(launch);
    });
    connect(start_, &StartPage::dismissed, this, [this] { pages_->setCurrentWidget(workspace_); });
    connect(workspace_, &Workspace::launchRequested, this, &MainWindow::showStartPage);
    connect(workspace_, &Workspace::quitRequested, this, &MainWindow::closeNow);
    connect(&session_, &Session::began, this, [this] { pages_->setCurrentWidget(workspace_); });
    connect(&session_, &Session::progressed, this, &MainWindow::showProgress);
    askLoginQuestions(session_, this);
    Q_EMIT session_.progressed(); // every action starts in the state that fits no job
}

MainWindow::~MainWindow() {
    // The views use the session, which as a member would go before them.
    qDeleteAll(findChildren<QDialog*>(Qt::FindDirectChildrenOnly));
    delete takeCentralWidget();
}

void MainWindow::begin(const Launch& launch, LaunchForm form) {
    if (!launch.arguments.empty()) {
        pages_->setCurrentWidget(workspace_);
        rememberSession(form, text(launch.title));
        session_.start(launch);
    } else if (form == LaunchForm{.host = form.host,
                                  .remoteRankdbg = form.remoteRankdbg,
                                  .remoteGrace = form.remoteGrace,
                                  .folder = form.folder}) {
        // What was remembered for another machine does not hold on the one that was named.
        const auto sessions = recentSessions();
        const auto last = std::ranges::find_if(
            sessions, [&](const auto& each) { return form.host.isEmpty() || each.form.host == form.host; });
        const auto named = form;
        form = last == sessions.end() ? named : last->form;
        form.folder = named.folder.isEmpty() ? form.folder : named.folder;
        form.remoteGrace = named.remoteGrace.isEmpty() ? form.remoteGrace : named.remoteGrace;
        form.remoteRankdbg = named.remoteRankdbg.isEmpty() ? form.remoteRankdbg : named.remoteRankdbg;
    }
    start_->setForm(form);
}

void MainWindow::addJobMenu(ToolBar& bar) {
    auto* menu = menuBar()->addMenu("&Job");
    auto* launch = menu->addAction(icon(Glyph::Launch), "Start Page", QKeySequence::New, this,
                                   &MainWindow::showStartPage);
    auto* again = menu->addAction(icon(Glyph::Again), "Run Again", QKeySequence("Ctrl+Shift+F5"), &session_,
                                  &Session::runAgain);
    auto* end =
        menu->addAction(icon(Glyph::End), "End Job", QKeySequence("Shift+F5"), &session_, &Session::end);
    auto* detach = menu->addAction("Detach and Leave the Job Running", &session_, &Session::detach);
    launch->setIconText("New");
    launch->setToolTip("Debug something else (Ctrl+N)");
    again->setToolTip("Start the program again, in the same allocation if it is still held (Ctrl+Shift+F5)");
    menu->addSeparator();
    auto* report = menu->addAction(icon(Glyph::Save), "Save a Report…", QKeySequence::Save, this,
                                   &MainWindow::saveReport);
    menu->addSeparator();
    menu->addAction("Quit", QKeySequence("Ctrl+Q"), this, &QWidget::close);
    bar.addActions({launch, again, end});
    bar.allowTerse({launch, again, end});
    bar.addSeparator();

    connect(&session_, &Session::progressed, this, [=, this] {
        const bool ours = session_.launch().target == Target::NewJob;
        launch->setEnabled(!closing_);
        again->setEnabled(!closing_ && ((ours && session_.phase() == Phase::Debugging) ||
                                        session_.phase() == Phase::Ended));
        end->setEnabled(session_.phase() == Phase::Starting || session_.phase() == Phase::Debugging);
        end->setText(ours ? "End Job" : session_.launch().target == Target::RunningJob ? "Detach" : "Close");
        end->setToolTip(ours ? "Cancel the job and keep the window (Shift+F5)"
                             : "End the session and keep the window (Shift+F5)");
        detach->setEnabled(session_.controlling());
        report->setEnabled(session_.debugging());
    });
}

void MainWindow::addRunMenu(ToolBar& bar) {
    auto* menu = menuBar()->addMenu("&Run");
    auto* focus = new FocusBar(session_);
    new RunControls(session_, *menu, bar, focus);
    menu->addSeparator();
    auto* why =
        menu->addAction(icon(Glyph::Why), "Why Is It Stuck?", Qt::Key_F8, workspace_, &Workspace::diagnose);
    why->setIconText("Why is it stuck?");
    why->setToolTip("Say what each rank waits for, and whether that is a deadlock (F8)");
    bar.addSeparator();
    bar.addAction(why);
    connect(&session_, &Session::progressed, why, [this, why] { why->setEnabled(session_.debugging()); });
    addRanksMenu(focus);
}

void MainWindow::addRanksMenu(FocusBar* focus) {
    auto* menu = menuBar()->addMenu("Ran&ks");
    menu->addAction("Type the Focus", QKeySequence("Ctrl+L"), focus, &FocusBar::editFocus);
    menu->addAction("Focus All Ranks", QKeySequence("Ctrl+Shift+A"), this, [this] { session_.setFocus({}); });
    menu->addAction("Focus the Current Rank", QKeySequence("Ctrl+Shift+L"), this,
                    [this] { session_.setFocus(RankSet(session_.current().value_or(Rank{}))); });
    menu->addAction(icon(Glyph::Group), "Name a Group…", QKeySequence("Ctrl+Shift+G"), focus,
                    &FocusBar::nameGroup);
    menu->addSeparator();
    menu->addAction("Type the Current Rank", QKeySequence("Ctrl+R"), focus, &FocusBar::editCurrent);
    menu->addAction("Next Rank", QKeySequence("Alt+Right"), focus, [focus] { focus->stepCurrent(1); });
    menu->addAction("Previous Rank", QKeySequence("Alt+Left"), focus, [focus] { focus->stepCurrent(-1); });
    connect(&session_, &Session::progressed, menu, [this, menu] {
        for (auto* action : menu->actions()) {
            action->setEnabled(session_.debugging());
        }
    });
}

void MainWindow::addSourceMenu() {
    auto* source = &workspace_->source();
    const auto atCursor = [this, source](void (*act)(Session&, const SourceLine&)) {
        return [this, source, act] {
            if (const auto line = source->cursorLine()) {
                act(session_, *line);
            }
        };
    };
    const auto atWord = [source] {
        return source->editorInFront() != nullptr ? source->editorInFront()->cursorExpression() : QString();
    };
    auto* menu = menuBar()->addMenu("&Source");
    const QList looking{menu->addAction(icon(Glyph::Open), "Open a File or a Function…", QKeySequence::Open,
                                        source, &SourceView::chooseFile),
                        menu->addAction("Show the Value at the Cursor", QKeySequence("Ctrl+I"), source,
                                        &SourceView::showValueAtCursor),
                        menu->addAction("Watch the Value at the Cursor", QKeySequence("Ctrl+Shift+I"), this,
                                        [this, atWord] { session_.watch(atWord()); })};
    menu->addSeparator();
    menu->addAction(icon(Glyph::Zoom), "Find…", QKeySequence::Find, source,
                    [source] { source->finder().begin({}); });
    menu->addAction("Find Next", Qt::Key_F3, source, [source] { source->finder().findNext(true); });
    menu->addAction("Find Previous", QKeySequence("Shift+F3"), source,
                    [source] { source->finder().findNext(false); });
    menu->addAction("Go to Line…", QKeySequence("Ctrl+G"), source, [source] { source->finder().begin(":"); });
    menu->addSeparator();
    const QList moving{menu->addAction(icon(Glyph::Breakpoint), "Toggle Breakpoint", Qt::Key_F9, this,
                                       atCursor(toggleBreakpoint)),
                       menu->addAction(icon(Glyph::Add), "New Breakpoint, Tracepoint or Watchpoint…",
                                       QKeySequence("Ctrl+B"), this,
                                       [this] { BreakpointDialog::create(this, session_, {}); }),
                       menu->addAction("Run to Cursor", QKeySequence("Ctrl+F10"), this, atCursor(runToLine))};

    connect(&session_, &Session::progressed, this, [=, this] {
        for (auto* action : looking + moving) {
            action->setEnabled(moving.contains(action) ? session_.controlling() : session_.debugging());
        }
    });
}

void MainWindow::addViewMenu() {
    auto* menu = menuBar()->addMenu("&View");
    workspace_->addViewActions(*menu);
    menu->addSeparator();
    auto* themes = new QActionGroup(menu);
    for (const auto& [title, theme] :
         {std::pair{"Light Theme", "light"}, {"Dark Theme", "dark"}, {"The Desktop's Theme", "system"}}) {
        auto* action =
            themes->addAction(menu->addAction(title, this, [theme = theme] { chooseTheme(theme); }));
        action->setCheckable(true);
        action->setChecked(chosenTheme() == theme);
    }
}

void MainWindow::saveReport() {
    const FileQuestion question{"Save a Report of Every Rank", "report.html", "Reports (*.html *.json *.txt)",
                                true, text(session_.launch().host)};
    askForFile(this, question, [this](const QString& path) {
        const QChar quote = path.contains('"') ? '\'' : '"';
        session_.execute(("snapshot " + (quote + path + quote)).toStdString(), this,
                         [this](const client::SharedResult& result) {
                             workspace_->banner().add(result->ok ? Severity::Info : Severity::Error,
                                                      result->ok ? text(result->message.value_or("Saved."))
                                                                 : failureOf(*result));
                         });
    });
}

void MainWindow::showStartPage() {
    pages_->setCurrentWidget(start_);
}

void MainWindow::showProgress() {
    constexpr qsizetype longestTitle = 80;
    const auto& title = session_.launch().title;
    setWindowTitle(title.empty() ? "rankdbg" : shorten(text(title), longestTitle) + " - rankdbg");
    if ((closing_ || (closeWhenDetached_ && session_.detached())) && !session_.alive()) {
        close();
    }
}

void MainWindow::askBeforeClosing() {
    const auto& allocation = session_.job().allocation;
    const bool scheduled = allocation && allocation->scheduler != "local";
    auto* box = named(new QMessageBox(this), "closeQuestion");
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setWindowTitle("Close rankdbg");
    box->setTextFormat(Qt::PlainText);
    box->setText(scheduled ? "Closing cancels " + schedulerName(allocation->scheduler) + " job " +
                                 text(allocation->id) + '.'
                           : "Closing cancels the job.");
    auto* cancel =
        named(box->addButton("&Cancel the Job and Close", QMessageBox::AcceptRole), "cancelAndClose");
    connect(cancel, &QPushButton::clicked, this, &MainWindow::closeNow, Qt::QueuedConnection);
    if (session_.controlling()) {
        box->setInformativeText("If you detach instead, it runs on, and is then yours to end.");
        auto* detach = named(box->addButton("&Detach and Close", QMessageBox::AcceptRole), "detachAndClose");
        connect(detach, &QPushButton::clicked, this, [this] {
            closeWhenDetached_ = true;
            session_.detach();
        });
    }
    box->setEscapeButton(named(box->addButton("&Keep Debugging", QMessageBox::RejectRole), "keepDebugging"));
    box->setDefaultButton(cancel);
    box->open();
}

void MainWindow::closeNow() {
    closing_ = true;
    for (auto* dialog : findChildren<QDialog*>()) { // or a modal one would keep the window from closing
        dialog->reject();
    }
    close();
}

void MainWindow::closeEvent(QCloseEvent* closing) {
    const auto& job = session_.job();
    const bool worthKeeping =
        session_.phase() == Phase::Starting || (session_.controlling() && job.anyLives());
    if (!closing_ && worthKeeping && session_.launch().target == Target::NewJob) {
        closing->ignore();
        if (const auto* asked = findChild<QMessageBox*>("closeQuestion");
            asked == nullptr || !asked->isVisible()) {
            askBeforeClosing();
        }
        return;
    }
    closing_ = true;
    if (session_.alive()) {
        closing->ignore();
        session_.end();
        pages_->setCurrentWidget(workspace_);
        workspace_->banner().clear();
        workspace_->banner().add(Severity::Info,
                                 "Ending the session. The window closes as soon as that is done.");
        return;
    }
    QSettings().setValue("window/geometry", saveGeometry());
    workspace_->saveLayout();
    Q_EMIT closed();
}

} // namespace rankdbg::gui
