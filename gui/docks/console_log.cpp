#include "gui/docks/console_log.hpp"

#include "base/text.hpp"
#include "gui/session/wording.hpp"

#include <QScrollBar>

namespace rankdbg::gui {

ConsoleLog::ConsoleLog() {
    setReadOnly(true);
    setFrameShape(QFrame::NoFrame);
    setLineWrapMode(QPlainTextEdit::NoWrap);
    setMaximumBlockCount(5000);
    setMinimumHeight(2 * fontMetrics().height());
    setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    timer_.setSingleShot(true);
    connect(&timer_, &QTimer::timeout, this, [this] { write({}); });
}

QString ConsoleLog::bounded(const std::string& answer) {
    constexpr std::size_t mostLines = 400;
    constexpr qsizetype longestLine = 2000;
    const auto lines =
        split(answer.ends_with('\n') ? std::string_view(answer).substr(0, answer.size() - 1) : answer, '\n');
    QStringList kept;
    for (std::size_t at = 0; at < std::min(lines.size(), mostLines); ++at) {
        kept.append(shorten(text(lines[at].substr(0, 4 * longestLine)), longestLine));
    }
    if (lines.size() > mostLines) {
        kept.append(QString("… and %L1 more lines.").arg(lines.size() - mostLines));
    }
    return kept.join('\n');
}

void ConsoleLog::gather(const QString& lines) {
    constexpr qsizetype mostUnwritten = 100;
    constexpr int gatherMs = 50;
    if (!lines.isEmpty() && unwritten_.size() <= mostUnwritten) {
        unwritten_.append(unwritten_.size() < mostUnwritten ? lines
                                                            : "… and more. `status` lists every rank.");
        if (!timer_.isActive()) {
            timer_.start(gatherMs);
        }
    }
}

void ConsoleLog::write(const QString& lines, bool bold) {
    QTextCursor end(document());
    end.movePosition(QTextCursor::End);
    for (const auto& [part, heavy] :
         {std::pair{std::exchange(unwritten_, {}).join('\n'), false}, {lines, bold}}) {
        if (!part.isEmpty()) {
            QTextCharFormat format;
            format.setFontWeight(heavy ? QFont::Bold : QFont::Normal);
            end.insertText((document()->isEmpty() ? "" : "\n") + part, format);
        }
    }
    verticalScrollBar()->setValue(verticalScrollBar()->maximum());
}

} // namespace rankdbg::gui
