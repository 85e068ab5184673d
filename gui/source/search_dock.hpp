// Finds text in all the program's source files, where they lie.
#pragma once

#include "gui/session/session.hpp"

#include <QDockWidget>

class QLabel;
class QLineEdit;
class QTreeView;

namespace rankdbg::gui {

class SourceView;
class TreeModel;

class SearchDock : public QDockWidget {
public:
    SearchDock(Session& session, SourceView& source);

    // A name is searched for at once, as a whole word. Other text is only offered.
    void begin(const QString& typed, bool isName);

private:
    void search();

    Session* session_;
    TreeModel* model_;
    QTreeView* tree_;
    QLineEdit* field_;
    QLabel* outcome_;
    std::pair<QAction*, QAction*> options_;
    int asked_ = 0;
};

} // namespace rankdbg::gui
