// The focus and the current rank, always in sight in the toolbar, and the naming of groups.
#pragma once

#include "gui/session/session.hpp"

#include <QWidget>

class QComboBox;
class QSpinBox;

namespace rankdbg::gui {

class FocusBar : public QWidget {
public:
    explicit FocusBar(Session& session);

    void editFocus();
    void editCurrent();
    void nameGroup();
    // To the next or the previous rank that is debugged.
    void stepCurrent(int step);

private:
    void showFocus();
    void showGroups();
    void requestFocus();

    Session* session_;
    QComboBox* focus_;
    QSpinBox* current_;
};

} // namespace rankdbg::gui
