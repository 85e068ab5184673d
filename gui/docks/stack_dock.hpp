// The merged stacks of all stopped ranks. A click selects a frame; a double click, or a click on its
// ranks, focuses them.
#pragma once

#include "gui/session/inspector.hpp"

#include <QDockWidget>

namespace rankdbg::gui {

class StackDock : public QDockWidget {
    Q_OBJECT
public:
    StackDock(Session& session, Inspector& inspector);

Q_SIGNALS:
    void frameChosen(const rankdbg::Place& place, const rankdbg::RankSet& ranks);
};

} // namespace rankdbg::gui
