// The program's source files by folder, with the one in front selected.
#pragma once

#include "gui/session/session.hpp"

#include <QDockWidget>

class QLineEdit;
class QTreeView;

namespace rankdbg::gui {

class SourceView;
class TreeModel;

class FileDock : public QDockWidget {
public:
    FileDock(Session& session, SourceView& source);

private:
    void read();
    void narrow();
    void selectFront();

    Session* session_;
    SourceView* source_;
    TreeModel* model_;
    QTreeView* tree_;
    QLineEdit* filter_;
    client::SharedResult listed_;
    bool stale_ = false;
    int narrowed_ = 0;
};

} // namespace rankdbg::gui
