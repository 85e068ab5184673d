// The actions that move ranks, and the all-stop/single-stop switch. They act on the focus.
#pragma once

#include "gui/look/icons.hpp"
#include "gui/session/session.hpp"

class QAction;
class QMenu;
class QWidget;

namespace rankdbg::gui {

class ToolBar;

class RunControls : public QObject {
public:
    // Adds its actions to both, and belongs to the menu. The focus stands beside what it governs.
    RunControls(Session& session, QMenu& menu, ToolBar& bar, QWidget* focus);

private:
    QAction* add(Glyph glyph, const QString& title, const QString& hint, const Command& command);
    void addMotion(Glyph glyph, const QString& title, const QString& hint, Motion motion, const char* key);
    void enable();

    Session* session_;
    QMenu* menu_;
    ToolBar* bar_;
    QList<QAction*> motions_;
    QAction* pause_ = nullptr;
    QAction* allStop_ = nullptr;
    QAction* singleStop_ = nullptr;
};

} // namespace rankdbg::gui
