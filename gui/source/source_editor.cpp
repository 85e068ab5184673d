#include "gui/source/source_editor.hpp"

#include "base/text.hpp"
#include "client/breakpoints.hpp"
#include "gui/look/colors.hpp"
#include "gui/look/icons.hpp"
#include "gui/look/widgets.hpp"
#include "gui/session/wording.hpp"
#include "gui/source/lexers.hpp"

#include <QContextMenuEvent>
#include <QToolTip>
#include <Qsci/qscilexer.h>

namespace rankdbg::gui {
namespace {

enum Margin { BreakpointMargin, LineMargin, RankMargin, ArrowMargin, MarginCount };
// A later marker is drawn over an earlier one.
enum Marker {
    Idle,
    AllStop,
    SingleStop,
    Trace,
    Conditional,
    OtherArrow,
    FocusArrow,
    OtherLine,
    CallerLine,
    FocusLine
};

constexpr int rankStyle = 200;    // above every lexer's
constexpr int matchIndicator = 8; // the first that no lexer uses
constexpr int longestLabel = 11;

constexpr int bits(Marker first, Marker last) {
    return (2 << last) - (1 << first);
}

Marker markerOf(const BreakpointInfo& breakpoint, StopMode usual) {
    if (!breakpoint.enabled || client::isPending(breakpoint)) {
        return Idle;
    }
    if (breakpoint.kind == BreakpointKind::Trace) {
        return Trace;
    }
    return breakpoint.stop.value_or(usual) == StopMode::All ? AllStop : SingleStop;
}

} // namespace

SourceEditor::SourceEditor(std::string path) : path_(std::move(path)) {
    setUtf8(true);
    setReadOnly(true);
    setFrameShape(QFrame::NoFrame);
    setScrollWidth(1);
    setScrollWidthTracking(true);
    resetSelectionForegroundColor();
    setExtraAscent(1);
    setExtraDescent(1);

    setMargins(MarginCount);
    applyColors();
    const auto define = [this](Margin margin, MarginType type, int markers) {
        setMarginType(margin, type);
        setMarginMarkerMask(margin, markers);
        setMarginSensitivity(margin, true);
        SendScintilla(SCI_SETMARGINCURSORN, margin, SC_CURSORARROW);
    };
    define(BreakpointMargin, SymbolMargin, bits(Idle, Conditional));
    define(LineMargin, NumberMargin, 0);
    define(RankMargin, TextMarginRightJustified, 0);
    define(ArrowMargin, SymbolMargin, bits(OtherArrow, FocusArrow));

    connect(this, &QsciScintilla::marginClicked, this,
            [this](int /*margin*/, int line) { Q_EMIT breakpointClicked(line + 1); });
}

void SourceEditor::changeEvent(QEvent* change) {
    QsciScintilla::changeEvent(change);
    if (change->type() == QEvent::StyleChange &&
        (dark_ != color::isDark || fontSize_ != codeFont().pointSizeF())) {
        applyColors();
    }
}

void SourceEditor::applyColors() {
    dark_ = color::isDark;
    fontSize_ = codeFont().pointSizeF();
    setFont(codeFont());
    const auto* last = lexer();
    setLexer(makeLexer(gui::text(path_), this));
    delete last;
    setPaper(color::paper); // for a file without a lexer
    setColor(color::ink);
    setCaretForegroundColor(color::ink);
    // A frame, which leaves a stop's colour to be seen, shows where a jump has led.
    setCaretLineVisible(true);
    setCaretLineBackgroundColor(color::rule);
    setCaretLineFrameWidth(1);
    SendScintilla(SCI_SETCARETLINEVISIBLEALWAYS, true);
    setSelectionBackgroundColor(color::selection);
    setMarginsFont(codeFont());
    setMarginsBackgroundColor(color::gutter);
    setMarginsForegroundColor(color::stale);
    indicatorDefine(StraightBoxIndicator, matchIndicator);
    setIndicatorForegroundColor(
        QColor(color::stopped.red(), color::stopped.green(), color::stopped.blue(), 80), matchIndicator);
    const int side = textHeight(0) - 2;
    setMarginWidth(BreakpointMargin, side + 6);
    setMarginWidth(LineMargin, QString::number(lines()) + '0');
    setMarginWidth(ArrowMargin, side + 2);
    for (const auto& [marker, glyph] : {std::pair{Idle, Glyph::IdleBreakpoint},
                                        {AllStop, Glyph::Breakpoint},
                                        {SingleStop, Glyph::SingleBreakpoint},
                                        {Trace, Glyph::Trace},
                                        {Conditional, Glyph::ConditionalBreakpoint},
                                        {OtherArrow, Glyph::Elsewhere},
                                        {FocusArrow, Glyph::Here}}) {
        // Only an image has a scale. On a dense screen a pixmap would stand half a line too high.
        const auto image = icon(glyph).pixmap(side, side).toImage();
        SendScintilla(SCI_RGBAIMAGESETSCALE, qRound(100 * image.devicePixelRatio()));
        markerDefine(image, marker);
    }
    for (const auto& [marker, paper] : {std::pair{OtherLine, color::otherLine},
                                        {CallerLine, color::callerLine},
                                        {FocusLine, color::focusLine}}) {
        markerDefine(Background, marker);
        setMarkerBackgroundColor(paper, marker);
    }
    SendScintilla(SCI_STYLESETFONT, rankStyle, codeFont().family().toUtf8().constData());
    SendScintilla(SCI_STYLESETSIZE, rankStyle, codeFont().pointSize());
    SendScintilla(SCI_STYLESETBOLD, rankStyle, 1);
    SendScintilla(SCI_STYLESETFORE, rankStyle, color::accent);
    SendScintilla(SCI_STYLESETBACK, rankStyle, color::gutter);
}

void SourceEditor::setSource(const SourceText& source) {
    const auto whole = gui::text(join(source.lines, "\n"));
    if (loaded_ && whole == text()) { // the user keeps the place
        return;
    }
    wantedLine_ = loaded_ ? cursorLine() : wantedLine_;
    setText(whole);
    setMarginWidth(LineMargin, QString::number(lines()) + '0');
    loaded_ = true;
    reveal(wantedLine_);
    centre(wantedLine_);
}

void SourceEditor::showExcerpt(const SourceText& source, int line) {
    excerpt_ = true;
    wantedLine_ = line;
    setSource(source);
    setMarginWidth(BreakpointMargin, 0);
    setMarginWidth(ArrowMargin, 4);
    markerAdd(line - 1, FocusLine);
}

void SourceEditor::mark(const client::Job& job, std::optional<Rank> current,
                        const std::optional<Group<Place>>& frame) {
    if (loaded_) {
        markerDeleteAll();
        markBreakpoints(job);
        markRanks(job, current, frame);
    }
}

void SourceEditor::markBreakpoints(const client::Job& job) {
    for (const auto& breakpoint : job.breakpoints) {
        for (const auto& place : client::placesOf(breakpoint)) {
            if (!client::isIn(place, path_)) {
                continue;
            }
            markerAdd(*place.line - 1, markerOf(breakpoint, job.stopMode));
            if (breakpoint.condition || breakpoint.ranks != job.ranks) {
                markerAdd(*place.line - 1, Conditional);
            }
        }
    }
}

void SourceEditor::markRanks(const client::Job& job, std::optional<Rank> current,
                             const std::optional<Group<Place>>& frame) {
    for (const auto& [line, ranks] : std::exchange(ranksByLine_, {})) {
        clearMarginText(line - 1); // clearing them all would visit every line of the file
    }
    for (const auto& [ranks, status] : job.statuses) {
        const auto& place = status.stop.place;
        if (status.state == RankState::Stopped && place.path == path_ && place.line) {
            if (const auto [there, first] = ranksByLine_.try_emplace(*place.line, ranks); !first) {
                there->second |= ranks;
            }
            const bool focused = job.focus == job.ranks || ranks.intersects(job.focus);
            markerAdd(*place.line - 1, focused ? FocusArrow : OtherArrow);
            markerAdd(*place.line - 1, current && ranks.contains(*current) ? FocusLine : OtherLine);
        }
    }
    if (frame && frame->value.path == path_ && frame->value.line) {
        ranksByLine_[*frame->value.line] |= frame->ranks;
        markerAdd(*frame->value.line - 1, OtherArrow);
        markerAdd(*frame->value.line - 1, CallerLine);
    }

    qsizetype widest = 5;
    for (const auto& [line, ranks] : ranksByLine_) {
        const auto label = rankLabel(ranks, longestLabel);
        widest = std::max(widest, label.size());
        setMarginText(line - 1, label, rankStyle);
    }
    // It only grows, so that the text does not slide from stop to stop.
    const int width = QFontMetrics(codeFont()).horizontalAdvance(QString(widest + 1, '0'));
    if (width > marginWidth(RankMargin)) {
        setMarginWidth(RankMargin, width);
    }
}

void SourceEditor::reveal(int line) {
    wantedLine_ = line;
    if (!loaded_) {
        return;
    }
    constexpr int context = 3;
    const int top = firstVisibleLine();
    const auto shown = static_cast<int>(SendScintilla(SCI_LINESONSCREEN));
    const bool inView = line > top + context && line <= top + shown - context;
    setCursorPosition(std::min(line, lines()) - 1, 0);
    if (!inView) {
        centre(line);
    }
}

void SourceEditor::centre(int line) {
    setFirstVisibleLine(std::max(line - 1 - static_cast<int>(SendScintilla(SCI_LINESONSCREEN)) / 2, 0));
}

std::vector<std::pair<long, long>> SourceEditor::highlight(const QString& wanted, bool matchCase,
                                                           bool wholeWords) {
    constexpr std::size_t mostMarked = 2000;
    const auto bytes = wanted.toUtf8();
    SendScintilla(SCI_SETINDICATORCURRENT, matchIndicator);
    SendScintilla(SCI_INDICATORCLEARRANGE, 0UL, static_cast<long>(length()));
    SendScintilla(SCI_SETSEARCHFLAGS,
                  (matchCase ? SCFIND_MATCHCASE : 0) | (wholeWords ? SCFIND_WHOLEWORD : 0));
    std::vector<std::pair<long, long>> matches;
    for (long from = 0; !bytes.isEmpty(); from = matches.back().second) {
        SendScintilla(SCI_SETTARGETRANGE, static_cast<unsigned long>(from), static_cast<long>(length()));
        const long start =
            SendScintilla(SCI_SEARCHINTARGET, static_cast<std::uintptr_t>(bytes.size()), bytes.constData());
        if (start < 0) {
            break;
        }
        matches.emplace_back(start, SendScintilla(SCI_GETTARGETEND));
        if (matches.size() <= mostMarked) {
            SendScintilla(SCI_INDICATORFILLRANGE, static_cast<unsigned long>(start),
                          matches.back().second - start);
        }
    }
    return matches;
}

void SourceEditor::select(long from, long to) {
    reveal(static_cast<int>(SendScintilla(SCI_LINEFROMPOSITION, from)) + 1);
    SendScintilla(SCI_SETSEL, static_cast<unsigned long>(from), to);
}

int SourceEditor::cursorLine() const {
    int line = 0;
    int column = 0;
    getCursorPosition(&line, &column);
    return loaded_ ? line + 1 : wantedLine_;
}

std::optional<syntax::Designator> SourceEditor::atCursor() const {
    if (!hasSelectedText()) {
        return designatorAt(SendScintilla(SCI_GETCURRENTPOS));
    }
    const auto selected = selectedText().trimmed().toStdString();
    return selected.empty() || selected.find('\n') != std::string::npos
               ? std::nullopt
               : std::optional(syntax::Designator{selected, selected, selected});
}

std::optional<syntax::Designator> SourceEditor::designatorAt(long position) const {
    constexpr long reach = 1000;
    const long from = std::max(position - reach, 0L);
    const auto around =
        bytes(static_cast<int>(from), static_cast<int>(std::min<long>(position + reach, length())));
    const bool fortran = lexer() != nullptr && QString(lexer()->language()).startsWith("Fortran");
    return syntax::designatorAt(around.constData(), static_cast<std::size_t>(position - from), fortran);
}

QPoint SourceEditor::textPoint(int line, int column) const {
    const long position = positionFromLineIndex(line - 1, column);
    return {static_cast<int>(SendScintilla(SCI_POINTXFROMPOSITION, 0UL, position)) + 3,
            marginPoint(line).y()};
}

RankSet SourceEditor::ranksOn(int line) const {
    const auto found = ranksByLine_.find(line);
    return found == ranksByLine_.end() ? RankSet() : found->second;
}

QPoint SourceEditor::marginPoint(int line) const {
    const int height = textHeight(0);
    return {marginWidth(BreakpointMargin) / 2, (line - 1 - firstVisibleLine()) * height + height / 2};
}

int SourceEditor::lineAtHeight(int y) const {
    return firstVisibleLine() + y / textHeight(0) + 1;
}

void SourceEditor::contextMenuEvent(QContextMenuEvent* menu) {
    if (menu->reason() == QContextMenuEvent::Mouse) {
        const auto at = SendScintilla(SCI_POSITIONFROMPOINT, menu->x(), menu->y());
        const bool inSelection =
            at >= SendScintilla(SCI_GETSELECTIONSTART) && at <= SendScintilla(SCI_GETSELECTIONEND);
        if (!inSelection || lineAtHeight(menu->y()) != cursorLine()) {
            SendScintilla(SCI_SETEMPTYSELECTION, at);
        }
    }
    Q_EMIT menuRequested(menu->globalPos());
}

void SourceEditor::mousePressEvent(QMouseEvent* mouse) {
    const auto at = SendScintilla(SCI_CHARPOSITIONFROMPOINTCLOSE, mouse->pos().x(), mouse->pos().y());
    if (mouse->button() == Qt::BackButton || mouse->button() == Qt::ForwardButton) {
        Q_EMIT stepRequested(mouse->button() == Qt::BackButton);
    } else if (mouse->button() == Qt::LeftButton && mouse->modifiers() == Qt::ControlModifier && at >= 0) {
        SendScintilla(SCI_SETEMPTYSELECTION, at);
        Q_EMIT definitionRequested();
    } else {
        QsciScintilla::mousePressEvent(mouse);
    }
}

bool SourceEditor::viewportEvent(QEvent* happened) {
    if (happened->type() == QEvent::Resize) { // a dock or the banner that grows must not cover the line
        const auto shown = [this](int height) {
            return cursorLine() > firstVisibleLine() && cursorLine() < lineAtHeight(height);
        };
        const auto* resize = static_cast<QResizeEvent*>(happened);
        const bool covered =
            shown(resize->oldSize().height()) && !shown(resize->size().height() - textHeight(0));
        const bool handled = QsciScintilla::viewportEvent(happened);
        if (covered || excerpt_) {
            centre(cursorLine());
        }
        return handled;
    }
    if (happened->type() != QEvent::ToolTip) {
        return QsciScintilla::viewportEvent(happened);
    }
    const auto* help = static_cast<QHelpEvent*>(happened);
    const auto ranks = ranksOn(lineAtHeight(help->y()));
    const bool inMargin =
        help->x() < SendScintilla(SCI_POINTXFROMPOSITION, 0UL, 0L) + SendScintilla(SCI_GETXOFFSET);
    const auto position = SendScintilla(SCI_CHARPOSITIONFROMPOINTCLOSE, help->x(), help->y());
    const bool inSelection =
        position >= SendScintilla(SCI_GETSELECTIONSTART) && position < SendScintilla(SCI_GETSELECTIONEND);
    if (const auto found = inMargin || position < 0 ? std::nullopt
                           : inSelection            ? atCursor()
                                                    : designatorAt(position)) {
        Q_EMIT hovered(*found, help->globalPos());
        return true;
    }
    QToolTip::showText(
        help->globalPos(),
        inMargin && !ranks.empty() ? gui::toolTip(capitalize(gui::text(ranks.describe()))) : QString(), this);
    return true;
}

} // namespace rankdbg::gui
