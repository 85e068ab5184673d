// The watch table: each watch's value on each rank, below a sparkline across the ranks.
#pragma once

#include "gui/session/session.hpp"

#include <QDockWidget>

class QLineEdit;
class QTableView;

namespace rankdbg::gui {

class WatchModel;

class WatchDock : public QDockWidget {
    Q_OBJECT
public:
    explicit WatchDock(Session& session);

Q_SIGNALS:
    void colorRequested(rankdbg::WatchId watch);
    void arrayRequested(const QString& expression);

private:
    void addColumnActions();
    void showValues();
    void showCurrent();
    void fitColumns();
    void enable();
    [[nodiscard]] const client::WatchColumn* chosen() const;

    Session* session_;
    WatchModel* model_;
    QTableView* table_;
    QLineEdit* field_;
    QAction* merge_;
    QAction* remove_;
    QList<QAction*> columnActions_;
};

} // namespace rankdbg::gui
