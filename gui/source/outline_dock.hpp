// What the file in front defines, with the part that holds the cursor selected.
#pragma once

#include "gui/session/session.hpp"

#include <QDockWidget>

class QLineEdit;
class QTreeView;

namespace rankdbg::gui {

class SourceView;
class TreeModel;

class OutlineDock : public QDockWidget {
public:
    OutlineDock(Session& session, SourceView& source);

private:
    void read();
    void narrow();
    void followCursor();

    Session* session_;
    SourceView* source_;
    TreeModel* model_;
    QTreeView* tree_;
    QLineEdit* filter_;
    std::optional<std::string> path_; // that the symbols are of
    std::vector<SourceSymbol> symbols_;
};

} // namespace rankdbg::gui
