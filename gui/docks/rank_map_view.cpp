#include "gui/docks/rank_map_view.hpp"

#include "gui/look/colors.hpp"
#include "gui/look/widgets.hpp"
#include "gui/session/wording.hpp"

#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>

namespace rankdbg::gui {

RankMapView::RankMapView(std::function<QString(const RankSet&)> describe) : describe_(std::move(describe)) {
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFocusPolicy(Qt::StrongFocus);
    setContextMenuPolicy(Qt::ActionsContextMenu);
    setAccessibleName("Map of the ranks");
    setMinimumHeight(RankMapLayout::largePitch + 2 * RankMapLayout::margin);
}

void RankMapView::setSections(const Groups<QString>& sections) {
    layout_.setSections(sections);
    anchor_.reset();
    dragged_.reset();
    arrange();
}

void RankMapView::setColoring(RankColoring coloring) {
    coloring_ = std::move(coloring);
    viewport()->update();
}

void RankMapView::setFocusAndCurrent(const RankSet& focus, std::optional<Rank> current) {
    focus_ = focus;
    const auto area = current && current != current_ ? areaOf(*current) : QRect();
    current_ = current;
    if (!area.isEmpty() && !viewport()->rect().contains(area)) {
        verticalScrollBar()->setValue(verticalScrollBar()->value() + area.top() - viewport()->height() / 2);
    }
    viewport()->update();
}

void RankMapView::arrange() {
    auto* bar = verticalScrollBar();
    const bool scrolls = layout_.sections().size() > 1;
    // Room for the scroll bar whether or not it shows, or its coming would change the layout again.
    const int taken = layout_.arrange({width() - (scrolls ? bar->sizeHint().width() : 0), height()},
                                      fontMetrics().height());
    bar->setRange(0, scrolls ? taken - height() : 0);
    bar->setPageStep(height());
    bar->setSingleStep(2 * RankMapLayout::smallestPitch);
    viewport()->update();
}

QRect RankMapView::areaOf(Cell cell) const {
    return layout_.areaOf(cell).translated(0, -verticalScrollBar()->value());
}

QRect RankMapView::areaOf(Rank rank) const {
    const auto cell = layout_.cellOf(rank);
    return cell ? areaOf(*cell) : QRect();
}

RankMapView::Cell RankMapView::cellAt(const QPoint& point) const {
    return layout_.cellAt(point + QPoint(0, verticalScrollBar()->value()));
}

Rank RankMapView::standingOut(Cell cell) const {
    const auto& rows = layout_.sections()[cell.section].rows;
    const auto& classOf = coloring_.classOf;
    auto chosen = rows.rankAt(cell.index * layout_.perCell());
    for (int row = cell.index * layout_.perCell() + 1;
         row < std::min((cell.index + 1) * layout_.perCell(), rows.count()); ++row) {
        const auto rank = rows.rankAt(row);
        if (rank.value < std::ssize(classOf) &&
            coloring_.outweighs(classOf[rank.value], classOf[chosen.value])) {
            chosen = rank;
        }
    }
    return chosen;
}

void RankMapView::paintEvent(QPaintEvent* /*paint*/) {
    QPainter painter(viewport());
    if (layout_.sections().empty()) {
        paintHint(painter, viewport()->rect(), "Ranks appear here once they are attached.");
        return;
    }
    std::vector<bool> focused(coloring_.classOf.size());
    for (const auto& [first, last] : (dragged_ ? *dragged_ : focus_).ranges()) {
        const auto span = std::ssize(focused);
        std::fill(focused.begin() + std::min<qsizetype>(first, span),
                  focused.begin() + std::min<qsizetype>(last + 1, span), true);
    }
    painter.setRenderHint(QPainter::Antialiasing);
    for (int number = cellAt({0, 0}).section; number <= cellAt({0, height()}).section; ++number) {
        paintSection(painter, number, focused);
    }
    if (const auto area = current_ ? areaOf(*current_) : QRect(); !area.isEmpty()) {
        painter.setPen(QPen(hasFocus() ? color::accent : color::ink, 2));
        painter.setBrush(Qt::NoBrush);
        painter.drawRoundedRect(area.adjusted(-1, -1, 1, 1), 3, 3);
    }
}

void RankMapView::paintSection(QPainter& painter, int number, const std::vector<bool>& focused) {
    const auto& section = layout_.sections()[number];
    const auto scale =
        layout_.perCell() == 1 ? QString() : QString("A cell holds %L1 ranks").arg(layout_.perCell());
    painter.setPen(color::muted);
    painter.drawText(RankMapLayout::margin, areaOf(Cell{number, 0}).top() - fontMetrics().descent() - 1,
                     (section.title + "  " + scale).trimmed());
    const int widestNumber = fontMetrics().horizontalAdvance(QString::number(focused.size()));
    std::map<int, QPixmap> marks; // copying one is several times faster than drawing it
    for (Cell cell{number, 0}; cell.index < layout_.cellCount(section); ++cell.index) {
        const auto rank = standingOut(cell);
        const int index = rank.value < std::ssize(focused) ? coloring_.classOf[rank.value] : -1;
        if (index < 0) {
            continue;
        }
        bool inFocus = false;
        for (int row = cell.index * layout_.perCell();
             !inFocus && row < std::min((cell.index + 1) * layout_.perCell(), section.rows.count()); ++row) {
            const auto each = section.rows.rankAt(row).value;
            inFocus = each < std::ssize(focused) && focused[each];
        }
        const auto area = areaOf(cell);
        painter.setOpacity(inFocus ? 1 : 0.35);
        const bool numbered = layout_.perCell() == 1 && layout_.pitch() > 2 * RankMapLayout::smallestPitch &&
                              area.width() > widestNumber;
        if (numbered) {
            paintLargeCell(painter, area, rank, coloring_.classes[index]);
            continue;
        }
        auto& mark = marks[index];
        if (mark.isNull()) {
            mark = QPixmap(area.size() * devicePixelRatioF());
            mark.setDevicePixelRatio(devicePixelRatioF());
            mark.fill(Qt::transparent);
            QPainter once(&mark);
            once.setRenderHint(QPainter::Antialiasing);
            paintMark(once, QRectF({}, area.size()), coloring_.classes[index]);
        }
        painter.drawPixmap(area.topLeft(), mark);
    }
    painter.setOpacity(1);
}

void RankMapView::paintLargeCell(QPainter& painter, const QRect& area, Rank rank, const RankClass& kind) {
    painter.setPen(kind.color);
    painter.setBrush(color::mix(color::paper, kind.color,
                                kind.shape == gui::Shape::Hollow ? 0.05
                                : kind.glyph                     ? 0.16
                                                                 : 0.35));
    painter.drawRoundedRect(QRectF(area).adjusted(0.5, 0.5, -0.5, -0.5), 3, 3);
    const auto upper = area.adjusted(1, 2, -1, -area.height() / 2);
    const auto lower = area.adjusted(1, area.height() / 2 - 1, -1, -3);
    painter.setPen(color::ink);
    if (layout_.pitch() < RankMapLayout::largePitch) { // room for the number alone, and a mark in its corner
        painter.drawText(area, Qt::AlignCenter, QString::number(rank.value));
        paintMark(painter, QRectF(area.left(), area.top(), 6, 6), kind);
        return;
    }
    painter.drawText(upper, Qt::AlignCenter, QString::number(rank.value));
    if (kind.glyph) {
        icon(*kind.glyph).paint(&painter, lower);
    } else {
        painter.drawText(lower, Qt::AlignCenter,
                         fontMetrics().elidedText(kind.tag, Qt::ElideMiddle, lower.width()));
    }
}

void RankMapView::resizeEvent(QResizeEvent* /*resize*/) {
    anchor_.reset();
    arrange();
}

void RankMapView::mousePressEvent(QMouseEvent* mouse) {
    if (layout_.sections().empty()) {
        return;
    }
    const auto cell = cellAt(mouse->pos());
    if (!areaOf(cell).adjusted(-2, -2, 4, 4).contains(mouse->pos())) {
        return;
    }
    Q_EMIT currentChosen(standingOut(cell));
    if (mouse->button() == Qt::LeftButton && !mouse->modifiers().testFlag(Qt::AltModifier)) {
        anchor_ = anchor_ && mouse->modifiers().testFlag(Qt::ShiftModifier) ? anchor_ : cell;
        reach_ = cell;
        dragged_.emplace();
        mouseMoveEvent(mouse);
    }
}

void RankMapView::mouseMoveEvent(QMouseEvent* mouse) {
    if (!dragged_ || !anchor_) {
        return;
    }
    const auto swept = layout_.ranksBetween(*anchor_, cellAt(mouse->pos()));
    const bool toggling = mouse->modifiers().testFlag(Qt::ControlModifier);
    dragged_ = !toggling ? swept : (swept - focus_).empty() ? focus_ - swept : focus_ | swept;
    viewport()->update();
}

void RankMapView::mouseReleaseEvent(QMouseEvent* mouse) {
    mouseMoveEvent(mouse);
    if (const auto chosen = std::exchange(dragged_, std::nullopt)) {
        Q_EMIT focusChosen(*chosen);
    }
}

void RankMapView::keyPressEvent(QKeyEvent* key) {
    const bool extending = key->modifiers().testFlag(Qt::ShiftModifier);
    // With a key held down, the session's answer to an earlier press may have moved the current rank back.
    const auto here = extending && anchor_ && reach_ ? reach_
                      : current_                     ? layout_.cellOf(*current_)
                                                     : std::nullopt;
    const std::map<int, int> moves = {{Qt::Key_Left, -1},
                                      {Qt::Key_Right, 1},
                                      {Qt::Key_Up, -layout_.columns()},
                                      {Qt::Key_Down, layout_.columns()}};
    if (key->key() == Qt::Key_Escape || key->matches(QKeySequence::SelectAll)) {
        Q_EMIT focusChosen({});
    } else if (here && (key->key() == Qt::Key_Space || key->key() == Qt::Key_Return)) {
        Q_EMIT focusChosen(layout_.ranksBetween(*here, *here));
    } else if (!layout_.sections().empty() && moves.contains(key->key())) {
        auto next = here.value_or(Cell());
        next.index += here ? moves.at(key->key()) : 0;
        if (next.index < 0 && next.section > 0) {
            next = {next.section - 1, layout_.cellCount(layout_.sections()[next.section - 1]) - 1};
        } else if (next.index >= layout_.cellCount(layout_.sections()[next.section]) &&
                   next.section + 1 < std::ssize(layout_.sections())) {
            next = {next.section + 1, 0};
        }
        next.index = std::clamp(next.index, 0, layout_.cellCount(layout_.sections()[next.section]) - 1);
        anchor_ = extending ? anchor_.value_or(here.value_or(next)) : next;
        reach_ = next;
        Q_EMIT currentChosen(standingOut(next));
        if (extending) {
            Q_EMIT focusChosen(layout_.ranksBetween(*anchor_, next));
        }
    } else {
        QAbstractScrollArea::keyPressEvent(key);
    }
}

bool RankMapView::viewportEvent(QEvent* happened) {
    if (happened->type() != QEvent::ToolTip || layout_.sections().empty()) {
        return QAbstractScrollArea::viewportEvent(happened);
    }
    const auto* help = static_cast<QHelpEvent*>(happened);
    const auto cell = cellAt(help->pos());
    const auto area = areaOf(cell);
    QToolTip::showText(help->globalPos(),
                       area.contains(help->pos()) ? gui::toolTip(describe_(layout_.ranksBetween(cell, cell)))
                                                  : QString(),
                       viewport(), area);
    return true;
}

} // namespace rankdbg::gui
