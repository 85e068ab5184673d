// Stands in for the source until ranks are attached: the queue, the attach progress, or why neither came.
#pragma once

#include "gui/session/session.hpp"

#include <QWidget>

class QBoxLayout;
class QLabel;
class QProgressBar;
class QPushButton;

namespace rankdbg::gui {

class WaitingPage : public QWidget {
    Q_OBJECT
public:
    explicit WaitingPage(Session& session);

    // As a strip above the source, in place of a page.
    void setCompact(bool compact);

Q_SIGNALS:
    void launchRequested();
    void sourceRequested();

private:
    void refresh();

    Session* session_;
    QLabel* title_;
    QLabel* detail_;
    QProgressBar* bar_;
    QLabel* command_;
    QPushButton* cancel_;
    QPushButton* launch_;
    QPushButton* open_;
    QPushButton* run_;
    QBoxLayout* box_;
    bool compact_ = false;
};

} // namespace rankdbg::gui
