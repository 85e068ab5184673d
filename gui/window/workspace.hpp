// The source and the panels around it, and the ways from one to another.
#pragma once

#include "gui/session/inspector.hpp"
#include "gui/window/dock_layout.hpp"

namespace rankdbg::gui {

class Banner;
class HangDock;
class SourceView;
class TextActions;

class Workspace : public DockLayout {
    Q_OBJECT
public:
    explicit Workspace(Session& session);
    ~Workspace() override;

    void diagnose();
    [[nodiscard]] SourceView& source() { return *source_; }
    [[nodiscard]] TextActions& textActions() { return *textActions_; }
    [[nodiscard]] Inspector& inspector() { return inspector_; }
    [[nodiscard]] Banner& banner() { return *banner_; }

Q_SIGNALS:
    void launchRequested();
    void quitRequested();

private:
    void addCentre();
    void addDocks();

    Session* session_;
    Inspector inspector_;
    Banner* banner_;
    SourceView* source_;
    TextActions* textActions_;
    HangDock* hangs_ = nullptr;
};

} // namespace rankdbg::gui
