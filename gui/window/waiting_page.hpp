// Stands in for the source until ranks are attached: the queue, the attach progress, or why neither came.
#pragma once

#include "gui/session/session.hpp"

#include <QWidget>

class QLabel;
class QProgressBar;
class QPushButton;

namespace rankdbg::gui {

class WaitingPage : public QWidget {
    Q_OBJECT
public:
    explicit WaitingPage(Session& session);

Q_SIGNALS:
    void launchRequested();

private:
    void refresh();

    Session* session_;
    QLabel* title_;
    QLabel* detail_;
    QProgressBar* bar_;
    QLabel* command_;
    QPushButton* cancel_;
    QPushButton* launch_;
};

} // namespace rankdbg::gui
