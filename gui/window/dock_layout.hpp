// Where the panels stand: their first layout, the one that the user left, and the room that pictures need.
#pragma once

#include <QMainWindow>
#include <optional>

class QMenu;

namespace rankdbg::gui {

class DockLayout : public QMainWindow {
public:
    void addPanelActions(QMenu& menu);
    void saveLayout();
    QMenu* createPopupMenu() override;

protected:
    // The first ten have the keys Ctrl+1 to Ctrl+0.
    enum Panel {
        Ranks,
        Stacks,
        Threads,
        Watches,
        Locals,
        Output,
        Console,
        Breakpoints,
        Arrays,
        Hangs,
        Files,
        Outline,
        Globals,
        Search,
        OverTime,
        Findings,
        Heap
    };

    DockLayout();

    void setDocks(const QList<QDockWidget*>& docks); // by Panel
    void deleteDocks() { qDeleteAll(std::exchange(docks_, {})); }
    void bringForward(Panel panel);
    void showEvent(QShowEvent* shown) override;
    void hideEvent(QHideEvent* hidden) override;
    bool eventFilter(QObject* watched, QEvent* happened) override;

private:
    [[nodiscard]] bool isLarge() const;
    [[nodiscard]] QDockWidget* tallInFront() const;
    void arrange();
    void divide();
    void restoreLayout();
    void showFloating();
    void showTitleBars();
    void makeRoom();

    QList<QDockWidget*> docks_;
    QList<QDockWidget*> floating_; // hidden while the start page is in front
    QAction* titleBars_;
    bool arranged_ = false;
    std::optional<int> usualHeight_; // of the bottom docks, while they are taller for a picture
};

} // namespace rankdbg::gui
