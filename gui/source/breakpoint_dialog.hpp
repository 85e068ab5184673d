// Sets or changes one breakpoint of any kind: its place, condition, ranks and what it does. The dialog stays
// open until the session has taken it, so that a mistake can be mended where it was typed.
#pragma once

#include "gui/session/session.hpp"

#include <QDialog>

class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QSpinBox;

namespace rankdbg::gui {

// A breakpoint cannot be changed in place, so this sets a new one and then deletes the old.
void replaceBreakpoint(Session& session, const BreakpointInfo& old, const Request& request, QObject* receiver,
                       Session::Handler reply);

class BreakpointDialog : public QDialog {
public:
    // Without a file and line in `initial`, the user types a location.
    static void create(QWidget* parent, Session& session, const command::Break& initial);
    static void edit(QWidget* parent, Session& session, const BreakpointInfo& breakpoint);

private:
    BreakpointDialog(QWidget* parent, Session& session, const Request& initial,
                     std::optional<BreakpointInfo> old);

    void showKind();
    [[nodiscard]] Result<Request> request() const;
    void submit();

    Session* session_;
    command::Break initial_;
    std::optional<BreakpointInfo> old_;
    QFormLayout* form_;
    QComboBox* kind_;
    QLineEdit* location_;
    QLineEdit* logged_;
    QLineEdit* condition_;
    QLineEdit* ranks_;
    QComboBox* stop_;
    QSpinBox* skipped_;
    QLabel* problem_;
    bool submitted_ = false;
};

} // namespace rankdbg::gui
