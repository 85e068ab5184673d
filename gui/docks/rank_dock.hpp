// The map of all ranks with its legend, or the same as a list.
#pragma once

#include "gui/session/session.hpp"

#include <QDockWidget>

class QComboBox;
class QTableView;

namespace rankdbg::gui {

class LegendModel;
class RankMapView;
class RankModel;

class RankDock : public QDockWidget {
    Q_OBJECT
public:
    explicit RankDock(Session& session);

    void colorBy(WatchId watch);

Q_SIGNALS:
    void placeChosen(const rankdbg::Place& place);

protected:
    void changeEvent(QEvent* change) override;

private:
    QWidget* makeMap();
    void setUpList();
    void showSections();
    void showColors();
    void showWatches();
    void showFocus();
    [[nodiscard]] QString describe(const RankSet& ranks) const;

    Session* session_;
    RankMapView* map_;
    LegendModel* legend_;
    RankModel* model_;
    QTableView* table_;
    QComboBox* colors_;
    QAction* byHost_;
    QAction* zoom_;
    RankSet mapped_;
    bool dark_ = false;
    bool showing_ = false; // the list's selection is being changed by us, not by the user
};

} // namespace rankdbg::gui
