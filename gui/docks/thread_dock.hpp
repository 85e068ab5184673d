// The current rank's stack and its threads. A click selects a frame or a thread.
#pragma once

#include "gui/session/inspector.hpp"

#include <QDockWidget>

class QTreeView;

namespace rankdbg::gui {

class ThreadModel;

class ThreadDock : public QDockWidget {
    Q_OBJECT
public:
    ThreadDock(Session& session, Inspector& inspector);

Q_SIGNALS:
    void frameChosen(const rankdbg::Place& place, const rankdbg::RankSet& ranks);

private:
    void read();
    void choose(const QModelIndex& row);

    Session* session_;
    Inspector* inspector_;
    ThreadModel* model_;
    QTreeView* tree_;
    QAction* helpers_;
};

} // namespace rankdbg::gui
