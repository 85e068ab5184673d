// The source and the docks around it: their first layout, the one that the user left, and the ways from
// one to another.
#pragma once

#include "gui/session/inspector.hpp"

#include <QMainWindow>

class QMenu;

namespace rankdbg::gui {

class Banner;
class HangDock;
class SourceView;

class Workspace : public QMainWindow {
    Q_OBJECT
public:
    explicit Workspace(Session& session);
    ~Workspace() override;

    void addViewActions(QMenu& menu);
    void saveLayout();
    QMenu* createPopupMenu() override;
    void diagnose();
    [[nodiscard]] SourceView& source() { return *source_; }
    [[nodiscard]] Banner& banner() { return *banner_; }

Q_SIGNALS:
    void launchRequested();
    void quitRequested();

protected:
    void showEvent(QShowEvent* shown) override;
    void hideEvent(QHideEvent* hidden) override;
    bool eventFilter(QObject* watched, QEvent* happened) override;

private:
    enum Panel { Ranks, Stacks, Threads, Watches, Locals, Output, Console, Breakpoints, Arrays, Hangs };

    void addCentre();
    void addDocks();
    [[nodiscard]] bool isLarge() const;
    void arrange();
    void divide();
    void restoreLayout();
    void showFloating();
    void showTitleBars();
    void makeRoom();

    Session* session_;
    Inspector inspector_;
    Banner* banner_;
    SourceView* source_;
    HangDock* hangs_ = nullptr;
    QList<QDockWidget*> docks_;    // by Panel
    QList<QDockWidget*> floating_; // hidden while the start page is in front
    QAction* titleBars_;
    bool arranged_ = false;
    std::optional<int> usualHeight_; // of the bottom docks, while they are taller for a picture
};

} // namespace rankdbg::gui
