#include "gui/window/main_window.hpp"

#include "gui/client/wording.hpp"
#include "gui/docks/breakpoint_dock.hpp"
#include "gui/docks/locals_dock.hpp"
#include "gui/docks/output_dock.hpp"
#include "gui/docks/rank_dock.hpp"
#include "gui/docks/stack_dock.hpp"
#include "gui/docks/watch_dock.hpp"
#include "gui/look/widgets.hpp"
#include "gui/source/breakpoint_dialog.hpp"
#include "gui/source/source_view.hpp"
#include "gui/window/banner.hpp"
#include "gui/window/launch_dialog.hpp"
#include "gui/window/run_controls.hpp"
#include "gui/window/start_page.hpp"
#include "gui/window/status_bar.hpp"
#include "model/text.hpp"

#include <QBoxLayout>
#include <QCloseEvent>
#include <QMenuBar>
#include <QScreen>
#include <QSettings>
#include <QStackedWidget>
#include <QToolBar>

namespace rankdbg::gui {

MainWindow::MainWindow(const std::string& rankdbg)
    : session_(rankdbg), inspector_(session_), banner_(new Banner), source_(new SourceView(session_)) {
    resize(QSize(1366, 768).expandedTo(screen()->availableSize() * 0.8).boundedTo(screen()->availableSize()));
    auto* bar = named(addToolBar("Toolbar"), "toolbar");
    bar->setMovable(false);
    bar->setIconSize({18, 18});
    bar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    addCentre();
    addSessionActions(*bar);
    addRunActions(*bar);
    addDocks();
    setStatusBar(new StatusBar(session_));

    const QSettings settings;
    restoreGeometry(settings.value("window/geometry").toByteArray());
    restoreState(settings.value("window/docks").toByteArray());
    connect(&session_, &Session::progressed, this, &MainWindow::showProgress);
    Q_EMIT session_.progressed(); // every action starts in the state that fits no job
}

MainWindow::~MainWindow() {
    // The views use the session, which as a member would go before them.
    qDeleteAll(findChildren<QDialog*>(Qt::FindDirectChildrenOnly));
    qDeleteAll(findChildren<QDockWidget*>());
    delete takeCentralWidget();
}

void MainWindow::begin(const Launch& launch) {
    if (!launch.arguments.empty()) {
        session_.start(launch);
        return;
    }
    auto form = loadLastForm();
    if (!launch.host.empty()) {
        // What was remembered for another machine does not hold on this one.
        const bool sameHost = std::exchange(form.host, text(launch.host)) == text(launch.host);
        form.folder = sameHost && launch.folder.empty() ? form.folder : text(launch.folder);
        form.remoteRankdbg =
            sameHost && launch.remoteRankdbg.empty() ? form.remoteRankdbg : text(launch.remoteRankdbg);
    }
    showLaunchDialog(form);
}

void MainWindow::addCentre() {
    auto* start = new StartPage(session_);
    auto* pages = new QStackedWidget;
    pages->addWidget(start);
    pages->addWidget(source_);
    auto* centre = new QWidget;
    auto* column = new QVBoxLayout(centre);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addWidget(banner_);
    column->addWidget(pages, 1);
    setCentralWidget(centre);

    connect(start, &StartPage::launchRequested, this, &MainWindow::editLaunch);
    connect(&session_, &Session::progressed, pages,
            [this, pages] { pages->setCurrentIndex(session_.picture().ranks.empty() ? 0 : 1); });
    connect(&session_, &Session::notice, banner_, &Banner::add);
    connect(&session_, &Session::began, banner_, &Banner::clear);
    connect(&session_, &Session::performing, banner_, &Banner::clear);
}

void MainWindow::addSessionActions(QToolBar& bar) {
    auto* menu = menuBar()->addMenu("&Job");
    auto* launch =
        menu->addAction(icon(Glyph::Launch), "Launch…", QKeySequence::New, this, &MainWindow::editLaunch);
    auto* again = menu->addAction(icon(Glyph::Again), "Run Again", QKeySequence("Ctrl+Shift+F5"), this,
                                  [this] { session_.start(Launch(session_.launch())); });
    auto* end =
        menu->addAction(icon(Glyph::End), "End Job", QKeySequence("Shift+F5"), &session_, &Session::end);
    launch->setToolTip("Choose a program to debug (Ctrl+N)");
    again->setToolTip("End this job and launch it again (Ctrl+Shift+F5)");
    end->setToolTip("Cancel the job and keep the window (Shift+F5)");
    menu->addSeparator();
    menu->addAction("End Job and Quit", QKeySequence("Ctrl+Q"), this, &QWidget::close);
    bar.addActions({launch, again, end});
    bar.addSeparator();

    connect(&session_, &Session::progressed, this, [=, this] {
        launch->setEnabled(!closing_);
        again->setEnabled(!closing_ && session_.phase() != Phase::Idle);
        end->setEnabled(session_.phase() == Phase::Starting || session_.phase() == Phase::Debugging);
    });
}

void MainWindow::addRunActions(QToolBar& bar) {
    new RunControls(session_, *menuBar()->addMenu("&Run"), bar);

    const auto atCursor = [this](void (*act)(Session&, const SourceLine&)) {
        return [this, act] {
            if (const auto line = source_->cursorLine()) {
                act(session_, *line);
            }
        };
    };
    auto* menu = menuBar()->addMenu("&Source");
    auto* open = menu->addAction(icon(Glyph::Open), "Open File…", QKeySequence::Open, source_,
                                 &SourceView::chooseFile);
    auto* function = menu->addAction(icon(Glyph::Add), "Break in Function…", QKeySequence("Ctrl+B"), this,
                                     [this] { BreakpointDialog::create(this, session_, {}); });
    auto* toggle = menu->addAction("Toggle Breakpoint", Qt::Key_F9, this, atCursor(toggleBreakpoint));
    auto* runTo = menu->addAction("Run to Cursor", QKeySequence("Ctrl+F10"), this, atCursor(runToLine));
    open->setToolTip("Open one of the program's source files (Ctrl+O)");
    function->setToolTip("Set a breakpoint by name (Ctrl+B)");
    bar.addAction(function);
    bar.addSeparator();
    bar.addAction(open);

    connect(&session_, &Session::progressed, this, [=, this] {
        for (auto* action : {open, function, toggle, runTo}) {
            action->setEnabled(session_.debugging());
        }
    });
}

void MainWindow::addDocks() {
    auto* ranks = new RankDock(session_);
    auto* stacks = new StackDock(session_, inspector_);
    auto* watches = new WatchDock(session_);
    auto* locals = new LocalsDock(session_, inspector_);
    auto* output = new OutputDock(session_);
    auto* breakpoints = new BreakpointDock(session_);
    connect(stacks, &StackDock::frameChosen, source_, &SourceView::showFrame);
    connect(breakpoints, &BreakpointDock::placeChosen, source_, &SourceView::showPlace);

    addDockWidget(Qt::LeftDockWidgetArea, ranks);
    addDockWidget(Qt::LeftDockWidgetArea, stacks);
    addDockWidget(Qt::RightDockWidgetArea, watches);
    addDockWidget(Qt::RightDockWidgetArea, locals);
    addDockWidget(Qt::BottomDockWidgetArea, output);
    addDockWidget(Qt::BottomDockWidgetArea, breakpoints);
    setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    resizeDocks({ranks, watches}, {width() * 25 / 100, width() * 24 / 100}, Qt::Horizontal);
    resizeDocks({output, breakpoints}, {width() * 33 / 100, width() * 43 / 100}, Qt::Horizontal);
    resizeDocks({ranks, stacks, watches, locals, output},
                {height() * 36 / 100, height() * 34 / 100, height() * 36 / 100, height() * 54 / 100,
                 height() * 20 / 100},
                Qt::Vertical);

    auto* menu = menuBar()->addMenu("&View");
    int digit = 0;
    for (auto* dock : QList<QDockWidget*>{ranks, stacks, watches, locals, output, breakpoints}) {
        menu->addAction(dock->windowTitle(), QKeySequence(QString("Ctrl+%1").arg(++digit)), dock, [dock] {
            dock->show();
            dock->raise();
            dock->widget()->setFocus();
        });
    }
    menu->addSeparator();
    menu->addAction("Reset Layout", this, [this, first = saveState()] { restoreState(first); });
}

void MainWindow::editLaunch() {
    showLaunchDialog(session_.phase() == Phase::Idle ? loadLastForm() : toForm(session_.launch()));
}

void MainWindow::showLaunchDialog(const LaunchForm& form) {
    auto* dialog = new LaunchDialog(this, form, session_.alive() && !session_.picture().jobEnded());
    connect(dialog, &LaunchDialog::launched, &session_, &Session::start);
    dialog->open();
}

void MainWindow::showProgress() {
    auto job = splitArguments(session_.launch().arguments).rest;
    std::erase(job, "--");
    for (auto& word : job) {
        word = std::string(baseName(word));
    }
    constexpr qsizetype longestTitle = 80;
    setWindowTitle(job.empty() ? "rankdbg" : shorten(text(join(job, " ")), longestTitle) + " - rankdbg");
    if (closing_ && !session_.alive()) {
        close();
    }
}

void MainWindow::closeEvent(QCloseEvent* closing) {
    closing_ = true;
    for (auto* dialog : findChildren<QDialog*>()) {
        dialog->reject();
    }
    if (session_.alive()) {
        closing->ignore();
        session_.end();
        banner_->clear();
        banner_->add(Severity::Info, "Ending the job. The window closes as soon as it is gone.");
        return;
    }
    QSettings settings;
    settings.setValue("window/geometry", saveGeometry());
    settings.setValue("window/docks", saveState());
    Q_EMIT closed();
}

} // namespace rankdbg::gui
