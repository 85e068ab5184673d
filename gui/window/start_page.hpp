// What the window shows without a job: recent sessions, the form, and exactly what it would run.
#pragma once

#include "gui/launch/stored.hpp"
#include "gui/session/session.hpp"

#include <QWidget>

class QLabel;
class QListWidget;
class QPlainTextEdit;
class QPushButton;

namespace rankdbg::gui {

class LaunchPanel;

class StartPage : public QWidget {
    Q_OBJECT
public:
    StartPage(const Session& session, const std::string& rankdbg);

    void setForm(const LaunchForm& form);

Q_SIGNALS:
    void launched(const rankdbg::gui::Launch& launch);
    void browsed(const rankdbg::gui::Launch& launch);
    void dismissed();

protected:
    void showEvent(QShowEvent* shown) override;

private:
    QWidget* recentColumn();
    QWidget* formColumn();
    void showRecent();
    void refresh();
    void askPlan();
    void say(const QString& words, bool wrong);
    void submit(bool start = true);
    void load();
    void save();

    const Session* session_;
    std::string rankdbg_;
    LaunchPanel* panel_;
    QListWidget* recent_;
    QLabel* noRecent_;
    QList<RecentSession> sessions_;
    QPlainTextEdit* command_;
    QLabel* problem_;
    QPushButton* back_;
    QPushButton* save_;
    QPushButton* browse_;
    QPushButton* launch_;
    QTimer pause_;
    Probe probe_;
};

} // namespace rankdbg::gui
