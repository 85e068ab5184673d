#include "gui/window/dock_layout.hpp"

#include "gui/look/widgets.hpp"

#include <QDockWidget>
#include <QLayout>
#include <QMenu>
#include <QMouseEvent>
#include <QScreen>
#include <QSettings>
#include <QStyle>
#include <QTabBar>

namespace rankdbg::gui {
namespace {

constexpr int layoutVersion = 3;

} // namespace

DockLayout::DockLayout() : titleBars_(new QAction("Unlock the Tabbed Panels", this)) {
    setWindowFlags(Qt::Widget);
    setDockNestingEnabled(true);
    setAnimated(false);
    setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
    setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    titleBars_->setCheckable(true);
    connect(titleBars_, &QAction::toggled, this, &DockLayout::showTitleBars);
}

void DockLayout::setDocks(const QList<QDockWidget*>& docks) {
    docks_ = docks;
    for (auto* dock : docks) {
        addDockWidget(Qt::BottomDockWidgetArea, dock);
        connect(dock, &QDockWidget::visibilityChanged, this, &DockLayout::showTitleBars,
                Qt::QueuedConnection);
        connect(dock, &QDockWidget::topLevelChanged, this, &DockLayout::showTitleBars, Qt::QueuedConnection);
        connect(dock, &QDockWidget::visibilityChanged, this, &DockLayout::makeRoom, Qt::QueuedConnection);
    }
    arrange();
}

bool DockLayout::isLarge() const {
    return width() > 230 * fontMetrics().horizontalAdvance('0') && height() > 60 * fontMetrics().height();
}

void DockLayout::arrange() {
    const bool large = isLarge();
    // Docks that stood side by side for a moment would leave the window wider than the screen.
    for (auto* dock : std::as_const(docks_)) {
        dock->setFloating(false);
        removeDockWidget(dock);
    }
    const auto put = [this](Qt::DockWidgetArea area, const QList<Panel>& tabs) {
        for (const auto panel : tabs) {
            panel == tabs.front() ? addDockWidget(area, docks_[panel])
                                  : tabifyDockWidget(docks_[tabs.front()], docks_[panel]);
            docks_[panel]->show();
        }
        docks_[tabs.front()]->raise();
    };
    setCorner(Qt::BottomLeftCorner, large ? Qt::LeftDockWidgetArea : Qt::BottomDockWidgetArea);
    put(Qt::LeftDockWidgetArea, {Ranks, Files, Outline});
    put(Qt::LeftDockWidgetArea, large ? QList{Stacks} : QList{Stacks, Threads});
    put(Qt::RightDockWidgetArea, {Watches});
    put(Qt::RightDockWidgetArea, {Locals, Globals});
    put(Qt::BottomDockWidgetArea,
        {Output, Console, Breakpoints, Search, Arrays, OverTime, Hangs, Findings, Heap});
    if (large) {
        put(Qt::LeftDockWidgetArea, {Threads});
    }
    showTitleBars();
    divide();
}

void DockLayout::divide() {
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
void DockLayout::showEvent(QShowEvent* /*shown*/) {
    if (!std::exchange(arranged_, true)) {
        QMetaObject::invokeMethod(this, &DockLayout::restoreLayout, Qt::QueuedConnection);
    }
    showFloating();
}

// A floating dock is a window of its own, which would stay over the start page.
void DockLayout::hideEvent(QHideEvent* hidden) {
    for (auto* dock : std::as_const(docks_)) {
        if (!hidden->spontaneous() && dock->isFloating() && dock->isVisible()) {
            floating_.append(dock);
            dock->hide();
        }
    }
}

void DockLayout::showFloating() {
    for (auto* dock : std::exchange(floating_, {})) {
        dock->show();
    }
}

// A tab that is pulled off its bar floats. Qt lets only a title bar do that.
bool DockLayout::eventFilter(QObject* watched, QEvent* happened) {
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
QMenu* DockLayout::createPopupMenu() {
    auto* menu = new QMenu(this);
    for (auto* dock : std::as_const(docks_)) {
        menu->addAction(dock->toggleViewAction());
    }
    menu->addSeparator();
    menu->addAction(titleBars_);
    menu->addAction("Reset Layout", this, &DockLayout::arrange);
    return menu;
}

void DockLayout::restoreLayout() {
    const QSettings settings;
    isLarge() ? arrange() : divide(); // the docks stand as for a small window, and moving them is slow
    const auto stored = settings.value("window/layout").toByteArray();
    const int version = restoreState(stored, layoutVersion)                          ? layoutVersion
                        : restoreState(stored, 2)                                    ? 2
                        : restoreState(settings.value("window/docks").toByteArray()) ? 1
                                                                                     : layoutVersion;
    // A panel that an older layout lacks joins one that it has.
    for (const auto& [since, known, added] : {std::tuple{2, Stacks, Threads},
                                              {2, Output, Console},
                                              {2, Output, Arrays},
                                              {2, Output, Hangs},
                                              {3, Ranks, Files},
                                              {3, Ranks, Outline},
                                              {3, Locals, Globals},
                                              {3, Output, Search},
                                              {3, Output, OverTime},
                                              {3, Output, Findings},
                                              {3, Output, Heap}}) {
        if (version < since && !docks_[known]->isFloating()) {
            tabifyDockWidget(docks_[known], docks_[added]);
            docks_[known]->raise();
        }
    }
    if (auto* tall = tallInFront(); tabifiedDockWidgets(docks_[Output]).contains(tall)) {
        docks_[Output]->raise(); // the other has nothing to show yet
    }
}

void DockLayout::saveLayout() {
    showFloating();
    if (auto* tall = tallInFront(); usualHeight_ && tall != nullptr) {
        resizeDocks({tall}, {*usualHeight_}, Qt::Vertical);
        layout()->activate();
    }
    if (arranged_) {
        QSettings().setValue("window/layout", saveState(layoutVersion));
    }
}

// A tab names its panel already, and a laptop has no height to spare for saying it twice.
void DockLayout::showTitleBars() {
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

QDockWidget* DockLayout::tallInFront() const {
    for (const auto panel : {Search, Arrays, OverTime, Hangs, Findings, Heap}) {
        auto* dock = docks_.value(panel);
        if (dock != nullptr && inView(dock) && !dock->isFloating() &&
            dockWidgetArea(dock) == Qt::BottomDockWidgetArea) {
            return dock;
        }
    }
    return nullptr;
}

// The bottom docks are low, so that the source has the room. A picture needs more while it is in front.
void DockLayout::makeRoom() {
    auto* dock = tallInFront();
    const int roomy = height() * 44 / 100;
    if (dock == nullptr) {
        if (const auto usual =
                isVisible() && !docks_.isEmpty() ? std::exchange(usualHeight_, std::nullopt) : std::nullopt) {
            resizeDocks({docks_[Arrays]}, {*usual}, Qt::Vertical);
        }
    } else if (!usualHeight_ && dock->height() < roomy) {
        // With its tabs, as resizeDocks counts it.
        usualHeight_ = dock->geometry().bottom() - centralWidget()->geometry().bottom() -
                       style()->pixelMetric(QStyle::PM_DockWidgetSeparatorExtent, nullptr, this);
        resizeDocks({dock}, {roomy}, Qt::Vertical);
    }
}

void DockLayout::bringForward(Panel panel) {
    docks_[panel]->show();
    docks_[panel]->raise();
}

void DockLayout::addPanelActions(QMenu& menu) {
    const QStringList laterKeys{"Ctrl+Shift+E", "Ctrl+Shift+O", "Ctrl+Shift+M", "",
                                "Ctrl+Shift+T", "Ctrl+Shift+K", "Ctrl+Shift+H"};
    for (int panel = 0; panel < docks_.size(); ++panel) {
        const auto key =
            panel < Files ? QString("Ctrl+%1").arg((panel + 1) % 10) : laterKeys.value(panel - Files);
        menu.addAction(docks_[panel]->windowTitle(), QKeySequence(key), this, [this, panel] {
            bringForward(static_cast<Panel>(panel));
            docks_[panel]->activateWindow();
            docks_[panel]->widget()->setFocus();
        });
    }
    menu.addSeparator();
    menu.addAction(titleBars_);
    menu.addAction("Reset Layout", this, &DockLayout::arrange);
}

} // namespace rankdbg::gui
