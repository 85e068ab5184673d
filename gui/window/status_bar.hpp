// Where the current rank is, what the focus is, and the job's id, state and time left.
#pragma once

#include "gui/session/session.hpp"

#include <QDeadlineTimer>
#include <QStatusBar>
#include <QTimer>

class QLabel;

namespace rankdbg::gui {

class StatusBar : public QStatusBar {
public:
    explicit StatusBar(Session& session);

private:
    void showRanks();
    void showJob();

    Session* session_;
    QLabel* current_;
    QLabel* focus_;
    QLabel* job_;
    QDeadlineTimer limit_;
    QTimer clock_;
};

} // namespace rankdbg::gui
