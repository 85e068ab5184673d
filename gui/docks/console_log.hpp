// The text of the console. Laying out text is slow, so the log is bounded, and a burst is written at once.
#pragma once

#include <QPlainTextEdit>
#include <QTimer>

namespace rankdbg::gui {

class ConsoleLog : public QPlainTextEdit {
public:
    ConsoleLog();

    // Cuts a long answer, and says so. It may run on any thread.
    static QString bounded(const std::string& answer);

    // Writes the lines soon, with whatever else comes until then.
    void gather(const QString& lines);
    void write(const QString& lines, bool bold = false);

private:
    QStringList unwritten_;
    QTimer timer_;
};

} // namespace rankdbg::gui
