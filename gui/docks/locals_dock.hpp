// The arguments and local variables of the stopped ranks in focus, in their selected frames.
#pragma once

#include "gui/client/inspector.hpp"

#include <QDockWidget>
#include <QSet>

namespace rankdbg::gui {

class LocalsDock : public QDockWidget {
public:
    LocalsDock(Session& session, Inspector& inspector);

private:
    QSet<QString> expanded_; // by name, so that rows stay open from step to step
};

} // namespace rankdbg::gui
