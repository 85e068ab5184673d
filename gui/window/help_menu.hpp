// The Help menu. It shows the installed manual itself, since a login node seldom has a browser.
#pragma once

class QMenuBar;

namespace rankdbg::gui {

// Add it last: its list of keys is made from the other menus.
void addHelpMenu(QMenuBar& menus);

} // namespace rankdbg::gui
