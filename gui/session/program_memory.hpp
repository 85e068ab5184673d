// Brings back the breakpoints and watches that a program had when it was last debugged, hands a plan to the
// ranks once they are there, and keeps each breakpoint with its line when the source was edited.
#pragma once

#include "gui/session/line_anchors.hpp"

namespace rankdbg::gui {

class ProgramMemory : public QObject {
public:
    explicit ProgramMemory(Session& session);

private:
    void load();
    void followInPlan();
    void carryOutPlan(const LineAnchors::Moves& moves);
    void setBreakpoint(const Request& request);
    // The session keeps the breakpoints over a restart, but the program may have been built again.
    void moveBreakpoints(const LineAnchors::Moves& moves);
    void tellOf(const LineAnchors::Moves& moves);
    void save();

    Session* session_;
    LineAnchors anchors_;
    bool restarted_ = false;
    bool handingOver_ = false; // the session's lists still lack what was planned, and must not be stored
};

} // namespace rankdbg::gui
