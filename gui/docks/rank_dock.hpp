// Every rank and its state. The selection is the focus; with nothing selected the focus is all ranks.
#pragma once

#include "gui/client/session.hpp"
#include "gui/models/rank_model.hpp"

#include <QDockWidget>

class QLineEdit;
class QTableView;

namespace rankdbg::gui {

class RankDock : public QDockWidget {
public:
    explicit RankDock(Session& session);

private:
    void showRanks();
    void showFocus();
    void requestFocus(const std::string& set);

    Session* session_;
    RankModel* model_;
    QTableView* table_;
    QLineEdit* field_;
    bool showing_ = false; // the selection is being changed by us, not by the user
    int unanswered_ = 0;
};

} // namespace rankdbg::gui
