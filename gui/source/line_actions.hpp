// What the user can do to one line of source: its breakpoint, and running to it.
#pragma once

#include "gui/session/session.hpp"

class QMenu;

namespace rankdbg::gui {

struct SourceLine {
    std::string path;
    int line = 0;
};

// Sets a breakpoint for all ranks, or deletes those that are there.
void toggleBreakpoint(Session& session, const SourceLine& where);
void runToLine(Session& session, const SourceLine& where);
void addLineActions(QMenu& menu, Session& session, const SourceLine& where);

} // namespace rankdbg::gui
