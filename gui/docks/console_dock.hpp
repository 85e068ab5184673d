// The prompt's commands and answers, with its history and completion.
#pragma once

#include "gui/client/inspector.hpp"

#include <QDockWidget>

class QLabel;
class QLineEdit;
class QPlainTextEdit;

namespace rankdbg::gui {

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
    void run(Request request);
    void complete();
    void receive(const Event& event);
    void write(const QString& lines, bool bold = false);

    Session* session_;
    Inspector* inspector_;
    QPlainTextEdit* log_;
    QLabel* prompt_;
    QLineEdit* field_;
    QStringList history_;
    qsizetype recalled_ = 0;
    QString repeated_; // by an empty line
    int unanswered_ = 0;
    QStringList unwritten_;
    QTimer timer_;
};

} // namespace rankdbg::gui
