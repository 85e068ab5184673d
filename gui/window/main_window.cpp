#include "gui/window/main_window.hpp"

#include "gui/look/icons.hpp"
#include "gui/look/widgets.hpp"
#include "gui/session/wording.hpp"
#include "gui/source/source_view.hpp"
#include "gui/window/banner.hpp"
#include "gui/window/help_menu.hpp"
#include "gui/window/login_dialog.hpp"
#include "gui/window/menus.hpp"
#include "gui/window/start_page.hpp"
#include "gui/window/status_bar.hpp"
#include "gui/window/tool_bar.hpp"
#include "gui/window/workspace.hpp"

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
    addRunMenus(*menuBar(), *bar, session_, *workspace_);
    addSourceMenu(*menuBar(), session_, *workspace_);
    addViewMenu(*menuBar(), *workspace_);
    addHelpMenu(*menuBar());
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
    connect(start_, &StartPage::browsed, this, [this](const Launch& launch) {
        pages_->setCurrentWidget(workspace_); // first, or its layout would put the files behind again
        session_.prepare(launch);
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
        menu->addAction(icon(Glyph::End), "End Job", QKeySequence("Shift+F5"), this, &MainWindow::endJob);
    auto* kill = menu->addAction("Stop the Program and Keep the Job", &session_, &Session::kill);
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

    const auto enable = [=, this] {
        const bool ours = session_.launch().target == Target::NewJob;
        launch->setEnabled(!closing_);
        again->setEnabled(!closing_ &&
                          ((ours && session_.phase() == Phase::Debugging) ||
                           session_.phase() == Phase::Ended || session_.phase() == Phase::Prepared));
        again->setText(session_.phase() == Phase::Prepared ? "Run" : "Run Again");
        kill->setEnabled(ours && session_.controlling() && session_.job().anyLives());
        end->setEnabled(session_.phase() == Phase::Starting || session_.phase() == Phase::Debugging);
        end->setText(ours ? "End Job" : session_.launch().target == Target::RunningJob ? "Detach" : "Close");
        end->setToolTip(ours ? "Cancel the job and keep the window (Shift+F5)"
                             : "End the session and keep the window (Shift+F5)");
        detach->setEnabled(session_.controlling());
        report->setEnabled(session_.debugging());
    };
    connect(&session_, &Session::progressed, this, enable);
    connect(&session_, &Session::ranksChanged, this, enable);
}

// A local job costs nothing to start again, but an allocation may have taken hours.
void MainWindow::endJob() {
    const auto& allocation = session_.job().allocation;
    if (!allocation || allocation->scheduler == "local" || session_.job().ended() ||
        session_.launch().target != Target::NewJob) {
        session_.end();
        return;
    }
    auto* box = named(new QMessageBox(this), "endQuestion");
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setWindowTitle("End Job");
    box->setTextFormat(Qt::PlainText);
    box->setText("Cancel " + schedulerName(allocation->scheduler) + " job " + text(allocation->id) + '?');
    box->setInformativeText(allocation->state == JobState::Pending
                                ? "It loses its place in the queue."
                                : "Its nodes are given up, so the next run waits in the queue again.");
    connect(named(box->addButton("&Cancel the Job", QMessageBox::DestructiveRole), "cancelJob"),
            &QPushButton::clicked, &session_, &Session::end);
    if (session_.controlling() && session_.job().anyLives()) {
        connect(
            named(box->addButton("&Stop the Program, Keep the Nodes", QMessageBox::AcceptRole), "keepNodes"),
            &QPushButton::clicked, &session_, &Session::kill);
    }
    auto* keep = named(box->addButton("&Keep Debugging", QMessageBox::RejectRole), "keepJob");
    box->setEscapeButton(keep);
    box->setDefaultButton(keep);
    box->open();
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
    workspace_->source().rememberTabs();
    Q_EMIT closed();
}

} // namespace rankdbg::gui
