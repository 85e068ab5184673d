// A watch from stop to stop, or a traced value from hit to hit.
#pragma once

#include "gui/session/histories.hpp"

#include <QDockWidget>

class QCheckBox;
class QComboBox;

namespace rankdbg::gui {

class TimePlot;

class HistoryDock : public QDockWidget {
public:
    explicit HistoryDock(Session& session);

    void showWatch(WatchId watch);

private:
    void refresh();

    Histories histories_;
    QComboBox* choice_;
    QCheckBox* logarithmic_;
    TimePlot* plot_;
    QTimer pause_;
    std::vector<Histories::Key> keys_; // by entry of the choice
    std::optional<Histories::Key> chosen_;
};

} // namespace rankdbg::gui
