// Brings back the breakpoints and watches that a program had when it was last debugged.
#pragma once

#include "gui/client/session.hpp"

namespace rankdbg::gui {

class ProgramMemory : public QObject {
public:
    explicit ProgramMemory(Session& session);

private:
    void restore();
    void restoreBreakpoint(const QString& line, bool enabled);
    void save() const;
    [[nodiscard]] QString group() const;

    Session* session_;
    bool restoring_ = false;
    bool restored_ = false; // until then the session's lists lack what is stored, and must not replace it
};

} // namespace rankdbg::gui
