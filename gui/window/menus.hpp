// The menus that act on the ranks, the source and the layout.
#pragma once

#include "gui/session/session.hpp"

class QMenuBar;

namespace rankdbg::gui {

class ToolBar;
class Workspace;

// Run and Ranks, with their part of the toolbar.
void addRunMenus(QMenuBar& menus, ToolBar& bar, Session& session, Workspace& workspace);
void addSourceMenu(QMenuBar& menus, Session& session, Workspace& workspace);
void addViewMenu(QMenuBar& menus, Workspace& workspace);

} // namespace rankdbg::gui
