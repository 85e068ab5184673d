// Brings back the breakpoints and watches that a program had when it was last debugged, and keeps each
// breakpoint with its line when the source was edited.
#pragma once

#include "gui/session/line_anchors.hpp"

namespace rankdbg::gui {

class ProgramMemory : public QObject {
public:
    explicit ProgramMemory(Session& session);

private:
    void restore(const LineAnchors::Moves& moves);
    void restoreBreakpoint(Request request, bool enabled, const LineAnchors::Moves& moves);
    // The session keeps the breakpoints over a restart, but the program may have been built again.
    void moveBreakpoints(const LineAnchors::Moves& moves);
    void save();
    [[nodiscard]] QString group() const;

    Session* session_;
    LineAnchors anchors_;
    bool restoring_ = false;
    bool restored_ = false; // until then the session's lists lack what is stored, and must not replace it
};

} // namespace rankdbg::gui
