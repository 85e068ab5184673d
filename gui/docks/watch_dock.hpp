// The watch table: each watch's value on each rank.
#pragma once

#include "gui/client/session.hpp"
#include "gui/models/watch_model.hpp"

#include <QDockWidget>

class QLineEdit;
class QTableView;

namespace rankdbg::gui {

class WatchDock : public QDockWidget {
public:
    explicit WatchDock(Session& session);

private:
    void receive(const Event& event);
    void fitColumns();
    void enable();
    [[nodiscard]] std::optional<WatchId> removable() const;

    Session* session_;
    WatchModel* model_;
    QTableView* table_;
    QLineEdit* field_;
    QAction* add_;
    QAction* remove_;
};

} // namespace rankdbg::gui
