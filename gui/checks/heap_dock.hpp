// The memory that the program has allocated, by line and by rank. It needs the check of memory.
#pragma once

#include "gui/session/session.hpp"

#include <QDockWidget>

class QComboBox;
class QLabel;
class QTreeView;

namespace rankdbg::gui {

class TreeModel;

class HeapDock : public QDockWidget {
    Q_OBJECT
public:
    explicit HeapDock(Session& session);

Q_SIGNALS:
    void placeChosen(const rankdbg::Place& place);
    void leaksFound();

private:
    void read();
    void showUse();

    Session* session_;
    TreeModel* model_;
    QTreeView* tree_;
    QComboBox* order_;
    QLabel* remark_;
    client::SharedResult use_;
    bool stale_ = true;
};

} // namespace rankdbg::gui
