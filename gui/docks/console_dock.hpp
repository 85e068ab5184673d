// The prompt's commands and answers, with its history and completion.
#pragma once

#include "gui/session/inspector.hpp"

#include <QDockWidget>

class QLabel;
class QLineEdit;

namespace rankdbg::gui {

class ConsoleLog;

class ConsoleDock : public QDockWidget {
    Q_OBJECT
public:
    ConsoleDock(Session& session, Inspector& inspector);

Q_SIGNALS:
    void quitRequested();

protected:
    bool eventFilter(QObject* watched, QEvent* happened) override;

private:
    void enter();
    // False if the line is no part of a script.
    bool takeScript(const std::string& line);
    void run(Request request);
    void send(const UserCommand& typed);
    void giveUp();
    void showAnswer(const client::SharedResult& result);
    void showPrompt();
    QWidget* heldUpStrip();
    void complete();
    void receive(const Event& event);

    Session* session_;
    Inspector* inspector_;
    ConsoleLog* log_;
    QLabel* prompt_;
    QLineEdit* field_;
    QStringList history_;
    qsizetype recalled_ = 0;
    QString repeated_;  // by an empty line
    std::string block_; // the lines of a `repeat` or the like, until its `end`
    int depth_ = 0;     // of the blocks that are open
    int unanswered_ = 0;
};

} // namespace rankdbg::gui
