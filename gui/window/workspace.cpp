#include "gui/window/workspace.hpp"

#include "gui/docks/array_dock.hpp"
#include "gui/docks/breakpoint_dock.hpp"
#include "gui/docks/console_dock.hpp"
#include "gui/docks/hang_dock.hpp"
#include "gui/docks/locals_dock.hpp"
#include "gui/docks/output_dock.hpp"
#include "gui/docks/rank_dock.hpp"
#include "gui/docks/stack_dock.hpp"
#include "gui/docks/thread_dock.hpp"
#include "gui/docks/watch_dock.hpp"
#include "gui/look/widgets.hpp"
#include "gui/source/source_view.hpp"
#include "gui/window/banner.hpp"
#include "gui/window/waiting_page.hpp"

#include <QLayout>
#include <QMenu>
#include <QMouseEvent>
#include <QScreen>
#include <QSettings>
#include <QStackedWidget>
#include <QStyle>
#include <QTabBar>

namespace rankdbg::gui {
namespace {

constexpr int layoutVersion = 2;

} // namespace

Workspace::Workspace(Session& session)
    : session_(&session), inspector_(session), banner_(new Banner), source_(new SourceView(session)),
      titleBars_(new QAction("Unlock the Tabbed Panels", this)) {
    setWindowFlags(Qt::Widget);
    setDockNestingEnabled(true);
    setAnimated(false);
    setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
    setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    titleBars_->setCheckable(true);
    connect(titleBars_, &QAction::toggled, this, &Workspace::showTitleBars);
    addCentre();
    addDocks();
}

Workspace::~Workspace() {
    // The docks use the inspector, which as a member would go before them.
    qDeleteAll(std::exchange(docks_, {}));
}

void Workspace::addCentre() {
    auto* waiting = new WaitingPage(*session_);
    auto* pages = new QStackedWidget;
    pages->addWidget(waiting);
    pages->addWidget(source_);
    pages->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    pages->setMinimumSize(200, 100);
    setCentralWidget(stacked({banner_, pages}, pages));

    connect(waiting, &WaitingPage::launchRequested, this, &Workspace::launchRequested);
    connect(session_, &Session::progressed, pages,
            [this, pages] { pages->setCurrentIndex(session_->job().ranks.empty() ? 0 : 1); });
    // F9 and the arrows should work at once, unless the user is already typing somewhere.
    connect(session_, &Session::ready, this, [this] {
        if (const auto* holder = window()->focusWidget();
            holder == nullptr || !holder->inherits("QLineEdit") || !holder->isVisible()) {
            source_->takeKeyboard();
        }
    });
    connect(session_, &Session::notice, banner_, &Banner::add);
    connect(session_, &Session::began, banner_, &Banner::clear);
    connect(session_, &Session::performing, banner_, &Banner::clear);
}

void Workspace::addDocks() {
    auto* ranks = new RankDock(*session_);
    auto* stacks = new StackDock(*session_, inspector_);
    auto* threads = new ThreadDock(*session_, inspector_);
    auto* watches = new WatchDock(*session_);
    auto* locals = new LocalsDock(*session_, inspector_);
    auto* console = new ConsoleDock(*session_, inspector_);
    auto* breakpoints = new BreakpointDock(*session_, inspector_);
    auto* arrays = new ArrayDock(*session_, inspector_);
    hangs_ = new HangDock(*session_);
    docks_ = {ranks,   stacks,      threads, watches, locals, new OutputDock(*session_),
              console, breakpoints, arrays,  hangs_};

    connect(&inspector_, &Inspector::frameSelected, source_, &SourceView::showFrame);
    connect(stacks, &StackDock::frameChosen, source_, &SourceView::showFrame);
    connect(threads, &ThreadDock::frameChosen, source_, &SourceView::showFrame);
    connect(ranks, &RankDock::placeChosen, source_, &SourceView::showPlace);
    connect(breakpoints, &BreakpointDock::placeChosen, source_, &SourceView::showPlace);
    connect(hangs_, &HangDock::placeChosen, source_, &SourceView::showPlace);
    connect(watches, &WatchDock::colorRequested, ranks, &RankDock::colorBy);
    connect(watches, &WatchDock::arrayRequested, arrays, &ArrayDock::showArray);
    connect(locals, &LocalsDock::arrayRequested, arrays, &ArrayDock::showArray);
    connect(source_, &SourceView::arrayRequested, arrays, &ArrayDock::showArray);
    connect(console, &ConsoleDock::quitRequested, this, &Workspace::quitRequested);
    for (auto* dock : std::as_const(docks_)) {
        addDockWidget(Qt::BottomDockWidgetArea, dock);
        connect(dock, &QDockWidget::visibilityChanged, this, &Workspace::showTitleBars, Qt::QueuedConnection);
        connect(dock, &QDockWidget::topLevelChanged, this, &Workspace::showTitleBars, Qt::QueuedConnection);
    }
    for (auto* dock : {docks_[Arrays], docks_[Hangs]}) {
        connect(dock, &QDockWidget::visibilityChanged, this, &Workspace::makeRoom, Qt::QueuedConnection);
    }
    arrange();
}

bool Workspace::isLarge() const {
    return width() > 230 * fontMetrics().horizontalAdvance('0') && height() > 60 * fontMetrics().height();
}

void Workspace::arrange() {
    const bool large = isLarge();
    const auto put = [this](Qt::DockWidgetArea area, const QList<Panel>& tabs) {
        for (const auto panel : tabs) {
            docks_[panel]->setFloating(false);
            removeDockWidget(docks_[panel]);
            addDockWidget(area, docks_[panel]);
            docks_[panel]->show();
            if (panel != tabs.front()) {
                tabifyDockWidget(docks_[tabs.front()], docks_[panel]);
            }
        }
        docks_[tabs.front()]->raise();
    };
    setCorner(Qt::BottomLeftCorner, large ? Qt::LeftDockWidgetArea : Qt::BottomDockWidgetArea);
    put(Qt::LeftDockWidgetArea, {Ranks});
    put(Qt::LeftDockWidgetArea, large ? QList{Stacks} : QList{Stacks, Threads});
    put(Qt::RightDockWidgetArea, {Watches});
    put(Qt::RightDockWidgetArea, {Locals});
    put(Qt::BottomDockWidgetArea, {Output, Console, Breakpoints, Arrays, Hangs});
    if (large) {
        put(Qt::LeftDockWidgetArea, {Threads});
    }
    showTitleBars();
    divide();
}

void Workspace::divide() {
    const int digit = fontMetrics().horizontalAdvance('0');
    const bool large = isLarge();
    resizeDocks({docks_[Ranks], docks_[Watches]},
                {std::min(width() * 23 / 100, 56 * digit), std::min(width() * 25 / 100, 64 * digit)},
                Qt::Horizontal);
    const auto share = [this](int percent) { return height() * percent / 100; };
    resizeDocks({docks_[Ranks], docks_[Stacks], docks_[Watches], docks_[Locals], docks_[Output]},
                {share(38), share(large ? 32 : 30), share(38), share(56), share(large ? 25 : 20)},
                Qt::Vertical);
    if (large) {
        resizeDocks({docks_[Threads]}, {share(25)}, Qt::Vertical);
    }
    usualHeight_.reset();
}

// Only now is the size known that the first layout divides.
void Workspace::showEvent(QShowEvent* /*shown*/) {
    if (!std::exchange(arranged_, true)) {
        QMetaObject::invokeMethod(this, &Workspace::restoreLayout, Qt::QueuedConnection);
    }
    showFloating();
}

// A floating dock is a window of its own, which would stay over the start page.
void Workspace::hideEvent(QHideEvent* hidden) {
    for (auto* dock : std::as_const(docks_)) {
        if (!hidden->spontaneous() && dock->isFloating() && dock->isVisible()) {
            floating_.append(dock);
            dock->hide();
        }
    }
}

void Workspace::showFloating() {
    for (auto* dock : std::exchange(floating_, {})) {
        dock->show();
    }
}

// A tab that is pulled off its bar floats. Qt lets only a title bar do that.
bool Workspace::eventFilter(QObject* watched, QEvent* happened) {
    const auto* bar = qobject_cast<QTabBar*>(watched);
    if (bar == nullptr || happened->type() != QEvent::MouseButtonRelease) {
        return false;
    }
    const auto* mouse = static_cast<QMouseEvent*>(happened);
    const int slack = 2 * bar->height();
    const auto dock = std::ranges::find(docks_, bar->tabText(bar->currentIndex()), &QDockWidget::windowTitle);
    if (mouse->button() == Qt::LeftButton && dock != docks_.end() &&
        !bar->rect().adjusted(-slack, -slack, slack, slack).contains(mouse->pos())) {
        const auto room = screen()->availableGeometry();
        QRect area(mouse->globalPosition().toPoint() - QPoint(slack, slack / 4), size() / 2);
        area.translate(std::min(room.right() - area.right(), 0), std::min(room.bottom() - area.bottom(), 0));
        const auto pullOut = [this, pulled = *dock, area] {
            const auto neighbours = tabifiedDockWidgets(pulled);
            pulled->setFloating(true);
            pulled->setGeometry(area);
            if (!neighbours.isEmpty()) { // Qt would choose the last
                neighbours.front()->raise();
            }
        };
        QMetaObject::invokeMethod(this, pullOut, Qt::QueuedConnection); // once the bar has ended its own drag
    }
    return false;
}

// Qt's own would offer to hide the toolbar, with no way back.
QMenu* Workspace::createPopupMenu() {
    auto* menu = new QMenu(this);
    for (auto* dock : std::as_const(docks_)) {
        menu->addAction(dock->toggleViewAction());
    }
    menu->addSeparator();
    menu->addAction(titleBars_);
    menu->addAction("Reset Layout", this, &Workspace::arrange);
    return menu;
}

void Workspace::restoreLayout() {
    const QSettings settings;
    isLarge() ? arrange() : divide(); // the docks stand as for a small window, and moving them is slow
    if (!restoreState(settings.value("window/layout").toByteArray(), layoutVersion) &&
        restoreState(settings.value("window/docks").toByteArray())) {
        // Version 1 had fewer docks.
        for (const auto& [known, added] :
             {std::pair{Stacks, Threads}, {Output, Console}, {Output, Arrays}, {Output, Hangs}}) {
            tabifyDockWidget(docks_[known], docks_[added]);
            docks_[known]->raise();
        }
    }
    if (tabifiedDockWidgets(docks_[Output]).contains(docks_[Hangs]) &&
        (inView(docks_[Hangs]) || inView(docks_[Arrays]))) {
        docks_[Output]->raise(); // neither has anything to show yet
    }
}

void Workspace::saveLayout() {
    showFloating();
    if (usualHeight_) {
        resizeDocks({docks_[inView(docks_[Hangs]) ? Hangs : Arrays]}, {*usualHeight_}, Qt::Vertical);
        layout()->activate();
    }
    if (arranged_) {
        QSettings().setValue("window/layout", saveState(layoutVersion));
    }
}

// A tab names its panel already, and a laptop has no height to spare for saying it twice.
void Workspace::showTitleBars() {
    for (auto* bar : findChildren<QTabBar*>(Qt::FindDirectChildrenOnly)) { // Qt makes them as it needs them
        bar->installEventFilter(this);
    }
    for (auto* dock : std::as_const(docks_)) {
        const auto neighbours = tabifiedDockWidgets(dock);
        const bool bare = !titleBars_->isChecked() && !dock->isFloating() &&
                          !std::ranges::all_of(neighbours, &QWidget::isHidden);
        if (const auto* blank = dock->titleBarWidget(); bare != (blank != nullptr)) {
            dock->setTitleBarWidget(bare ? stacked({}, nullptr) : nullptr);
            delete blank;
        }
    }
}

// The bottom docks are low, so that the source has the room. A job needs more while it is in front.
void Workspace::makeRoom() {
    const auto needsRoom = [this](Panel panel) {
        return inView(docks_[panel]) && !docks_[panel]->isFloating() &&
               dockWidgetArea(docks_[panel]) == Qt::BottomDockWidgetArea;
    };
    auto* dock = docks_[needsRoom(Hangs) ? Hangs : Arrays];
    const int roomy = height() * 40 / 100;
    if (!needsRoom(Hangs) && !needsRoom(Arrays)) {
        if (const auto usual = isVisible() ? std::exchange(usualHeight_, std::nullopt) : std::nullopt) {
            resizeDocks({dock}, {*usual}, Qt::Vertical);
        }
    } else if (!usualHeight_ && dock->height() < roomy) {
        // With its tabs, as resizeDocks counts it.
        usualHeight_ = dock->geometry().bottom() - centralWidget()->geometry().bottom() -
                       style()->pixelMetric(QStyle::PM_DockWidgetSeparatorExtent, nullptr, this);
        resizeDocks({dock}, {roomy}, Qt::Vertical);
    }
}

void Workspace::diagnose() {
    hangs_->diagnose();
}

void Workspace::addViewActions(QMenu& menu) {
    menu.addAction("Source", QKeySequence("Ctrl+E"), source_, &SourceView::takeKeyboard);
    int digit = 0;
    for (auto* dock : std::as_const(docks_)) {
        menu.addAction(dock->windowTitle(), QKeySequence(QString("Ctrl+%1").arg(++digit % 10)), dock, [dock] {
            dock->show();
            dock->raise();
            dock->activateWindow();
            dock->widget()->setFocus();
        });
    }
    menu.addSeparator();
    menu.addAction(titleBars_);
    menu.addAction("Reset Layout", this, &Workspace::arrange);
}

} // namespace rankdbg::gui
