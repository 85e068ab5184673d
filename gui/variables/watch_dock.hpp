// The watches: a table with a row for each rank, or a tree with a row for each expression.
#pragma once

#include "gui/variables/variable_tree.hpp"

#include <QDockWidget>

class QLineEdit;
class QStackedWidget;
class QTableView;

namespace rankdbg::gui {

class WatchModel;

class WatchDock : public QDockWidget {
    Q_OBJECT
public:
    WatchDock(Session& session, Inspector& inspector);

Q_SIGNALS:
    void colorRequested(rankdbg::WatchId watch);
    void plotRequested(rankdbg::WatchId watch);
    void arrayRequested(const QString& expression, bool beside);

private:
    void addWatchActions();
    void connectTable();
    void enterWatch();
    void showValues();
    void showRows();
    void showCurrent();
    void enable();
    [[nodiscard]] const client::WatchColumn* chosen() const;

    Session* session_;
    WatchModel* model_;
    QTableView* table_;
    VariableTree* tree_;
    QStackedWidget* pages_;
    QLineEdit* field_;
    QAction* merge_;
    QAction* asRows_;
    QAction* remove_;
    QAction* calls_;
    QList<QAction*> watchActions_;
    std::optional<std::pair<WatchId, command::Display>> edited_; // what the field's text is to replace
    bool revealing_ = false;
};

} // namespace rankdbg::gui
