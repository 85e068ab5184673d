// The list of breakpoints, to tick, edit, delete and go to.
#pragma once

#include "gui/session/inspector.hpp"

#include <QDockWidget>

namespace rankdbg::gui {

class BreakpointDock : public QDockWidget {
    Q_OBJECT
public:
    BreakpointDock(Session& session, Inspector& inspector);

Q_SIGNALS:
    void placeChosen(const rankdbg::Place& place);
};

} // namespace rankdbg::gui
