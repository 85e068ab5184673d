// One source file, read-only, with margins for breakpoints, line numbers and the ranks on each line.
// Lines count from 1 here; only the implementation knows that Scintilla's count from 0.
#pragma once

#include "client/job.hpp"
#include "syntax/designator_at.hpp"

#include <Qsci/qsciscintilla.h>

namespace rankdbg::gui {

class SourceEditor : public QsciScintilla {
    Q_OBJECT
public:
    explicit SourceEditor(std::string path);

    [[nodiscard]] const std::string& path() const { return path_; }
    void setSource(const SourceText& source);
    // For a small view of one line, which then stays in the middle.
    void showExcerpt(const SourceText& source, int line);
    // `frame` is the caller that the user chose in the stacks, if any.
    void mark(const client::Job& job, std::optional<Rank> current, const std::optional<Group<Place>>& frame);
    // Moves the cursor to the line and brings it into view, now or when the text comes.
    void reveal(int line);
    // Marks every match, and gives where each starts and ends.
    std::vector<std::pair<long, long>> highlight(const QString& wanted, bool matchCase, bool wholeWords);
    void select(long from, long to);

    [[nodiscard]] int cursorLine() const;
    // The selection, or else the designator at the cursor.
    [[nodiscard]] std::optional<syntax::Designator> atCursor() const;
    // In the viewport, at the middle of a character.
    [[nodiscard]] QPoint textPoint(int line, int column) const;
    [[nodiscard]] RankSet ranksOn(int line) const;
    // A point of the viewport in the breakpoint margin, beside the line.
    [[nodiscard]] QPoint marginPoint(int line) const;

Q_SIGNALS:
    void breakpointClicked(int line);
    void menuRequested(const QPoint& globalPoint); // the cursor is on the line that it is for
    void hovered(const rankdbg::syntax::Designator& designator, const QPoint& globalPoint);
    void definitionRequested();    // of what is at the cursor
    void stepRequested(bool back); // by the buttons on a mouse's side

protected:
    void changeEvent(QEvent* change) override;
    void contextMenuEvent(QContextMenuEvent* menu) override;
    void mousePressEvent(QMouseEvent* mouse) override;
    bool viewportEvent(QEvent* happened) override;

private:
    void applyColors();
    [[nodiscard]] std::optional<syntax::Designator> designatorAt(long position) const;
    void centre(int line);
    void markBreakpoints(const client::Job& job);
    void markRanks(const client::Job& job, std::optional<Rank> current,
                   const std::optional<Group<Place>>& frame);
    [[nodiscard]] int lineAtHeight(int y) const;

    std::string path_;
    bool dark_ = false;
    double fontSize_ = 0;
    bool loaded_ = false;
    bool excerpt_ = false;
    int wantedLine_ = 1;
    std::map<int, RankSet> ranksByLine_;
};

} // namespace rankdbg::gui
