#include "gui/docks/wait_graph.hpp"

#include "gui/look/colors.hpp"
#include "gui/look/icons.hpp"
#include "gui/look/widgets.hpp"
#include "gui/session/wording.hpp"

#include <QKeyEvent>
#include <QPainter>
#include <QPainterPath>
#include <cmath>
#include <numbers>

namespace rankdbg::gui {
namespace {

constexpr std::size_t mostBoxes = 8;

// Where the line from the box's centre to the point leaves it.
QPointF edgeTowards(const QRectF& box, const QPointF& point) {
    const auto way = point - box.center();
    const double share =
        std::max(std::abs(way.x()) / (box.width() / 2 + 3), std::abs(way.y()) / (box.height() / 2 + 3));
    return box.center() + way / std::max(share, 1e-6);
}

} // namespace

WaitGraph::WaitGraph() {
    setFocusPolicy(Qt::StrongFocus);
    setAccessibleName("Who waits for whom");
    setToolTip("An arrow means: waits for. Click a box to see its line.");
}

void WaitGraph::show(const Groups<Situation>& situations) {
    // The rarer situations are the likelier cause, so those are kept.
    std::vector<std::pair<int, std::size_t>> order;
    order.reserve(situations.size());
    for (std::size_t at = 0; at < situations.size(); ++at) {
        order.emplace_back(situations.size() > mostBoxes ? situations[at].ranks.size() : 0, at);
    }
    std::ranges::sort(order);
    order.resize(std::min(order.size(), mostBoxes));
    boxes_.clear();
    for (const auto& [size, at] : order) {
        boxes_.push_back(situations[at]);
    }
    leftOut_ = situations.size() - boxes_.size();
    chosen_ = -1;
    update();
}

QRectF WaitGraph::areaOf(int box) const {
    const double line = fontMetrics().height();
    QRectF area(0, 0, 9.5 * line, 3 * line + 10);
    const auto count = static_cast<double>(boxes_.size());
    const double turn = std::numbers::pi * (2 * box / count + (boxes_.size() == 4 ? 1.25 : 1));
    const double wide = boxes_.size() == 1 ? 0
                                           : area.width() * (boxes_.size() == 2   ? 0.8
                                                             : boxes_.size() <= 4 ? 1.05
                                                                                  : 0.21 * count);
    area.moveCenter({wide * std::cos(turn), area.height() * std::max(1.2, 0.3 * count) * std::sin(turn)});
    return area;
}

QTransform WaitGraph::fit() const {
    QRectF all;
    for (int box = 0; box < std::ssize(boxes_); ++box) {
        all |= areaOf(box);
    }
    all.adjust(-10, -2.6 * fontMetrics().height(), 10,
               1.4 * fontMetrics().height()); // for a loop, and a note
    const double scale = std::min({width() / all.width(), height() / all.height(), 1.0});
    return QTransform::fromTranslate(width() / 2.0, height() / 2.0)
        .scale(scale, scale)
        .translate(-all.center().x(), -all.center().y());
}

QPoint WaitGraph::centreOf(int box) const {
    return fit().map(areaOf(box).center()).toPoint();
}

void WaitGraph::paintEvent(QPaintEvent* /*paint*/) {
    QPainter painter(this);
    painter.fillRect(rect(), color::paper);
    if (boxes_.empty()) {
        paintHint(painter, rect(), "Who waits for whom is drawn here.");
        return;
    }
    if (leftOut_ > 0) {
        painter.setPen(color::muted);
        painter.drawText(rect().adjusted(0, 0, -6, -2), Qt::AlignRight | Qt::AlignBottom,
                         QString("%L1 more in the list").arg(leftOut_));
    }
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setTransform(fit());
    for (int from = 0; from < std::ssize(boxes_); ++from) {
        for (int to = 0; to < std::ssize(boxes_); ++to) {
            paintArrow(painter, from, to);
        }
    }
    for (int box = 0; box < std::ssize(boxes_); ++box) {
        paintBox(painter, box);
    }
}

void WaitGraph::paintArrow(QPainter& painter, int from, int to) const {
    const auto& waiting = boxes_[from].value;
    const auto awaited = waiting.waitsFor ? *waiting.waitsFor & boxes_[to].ranks : RankSet();
    if (awaited.empty()) {
        return;
    }
    const auto [source, target] = std::pair{areaOf(from), areaOf(to)};
    const auto way = target.center() - source.center();
    // Each bends to its left, so two that oppose each other stay apart.
    auto bend = (source.center() + target.center()) / 2 +
                QPointF(way.y(), -way.x()) * 34 / std::max(std::hypot(way.x(), way.y()), 1.0);
    QPainterPath path;
    if (from == to) {
        const QPointF top(source.center().x(), source.top());
        bend = top + QPointF(26, -28);
        path.moveTo(top + QPointF(-16, 0));
        path.cubicTo(top + QPointF(-26, -28), bend, top + QPointF(16, -2));
    } else {
        path.moveTo(edgeTowards(source, bend));
        path.quadTo(bend, edgeTowards(target, bend));
    }
    const auto ink = waiting.stuck ? color::danger : color::stopped;
    painter.strokePath(path, QPen(ink, 1.6, waiting.stuck ? Qt::SolidLine : Qt::DashLine));
    const auto tip = path.currentPosition();
    const auto back = (bend - tip) * 10 / std::max(QLineF(bend, tip).length(), 1.0);
    const QPointF side(back.y() * 0.45, -back.x() * 0.45);
    painter.setPen(Qt::NoPen);
    painter.setBrush(ink);
    painter.drawPolygon(QPolygonF({tip, tip + back + side, tip + back - side}));
    const auto middle = path.pointAtPercent(0.5);
    const auto outwards =
        from == to ? QPointF(0, -10) : QPointF(way.y(), -way.x()) * 14 / std::hypot(way.x(), way.y());
    painter.setPen(color::muted);
    painter.drawText(QRectF(middle + outwards - QPointF(60, 10), QSizeF(120, 20)), Qt::AlignCenter,
                     "for " + rankLabel(awaited, 12));
}

void WaitGraph::paintBox(QPainter& painter, int box) const {
    const auto& [ranks, situation] = boxes_[box];
    const auto area = areaOf(box);
    const auto ink = situation.stuck ? color::danger : situation.waitsFor ? color::stopped : color::running;
    painter.setPen(box == chosen_ ? QPen(color::ink, 2) : QPen(ink, 1.2));
    painter.setBrush(color::mix(color::paper, ink, 0.12));
    painter.drawRoundedRect(area, 5, 5);
    const int line = fontMetrics().height();
    auto row = QRectF(area.left() + 6, area.top() + 5, area.width() - 12, line).toRect();
    icon(situation.stuck      ? Glyph::Crashed
         : situation.waitsFor ? Glyph::Waiting
                              : Glyph::Continue)
        .paint(&painter, {row.left(), row.top(), line, line});
    auto heavy = font();
    heavy.setBold(true);
    const auto title = (ranks.size() == 1 ? "Rank " : "") + rankLabel(ranks, 12);
    for (const auto& words :
         {title, text(situation.call.value_or(situation.text)), fileAndLine(situation.place)}) {
        const bool first = row.top() < area.top() + line;
        painter.setFont(first ? heavy : font());
        painter.setPen(color::ink);
        painter.drawText(
            row, Qt::AlignCenter,
            painter.fontMetrics().elidedText(first && !title.contains("ank") ? "Ranks " + words : words,
                                             Qt::ElideMiddle, row.width()));
        row.translate(0, line);
    }
}

void WaitGraph::choose(int box) {
    chosen_ = box;
    update();
    Q_EMIT chosen(boxes_[box].value.place, boxes_[box].ranks);
}

void WaitGraph::mousePressEvent(QMouseEvent* mouse) {
    for (int box = 0; box < std::ssize(boxes_); ++box) {
        if (fit().mapRect(areaOf(box)).contains(mouse->position())) {
            choose(box);
        }
    }
}

void WaitGraph::keyPressEvent(QKeyEvent* key) {
    const auto count = static_cast<int>(boxes_.size());
    if (count == 0 || key->key() < Qt::Key_Left || key->key() > Qt::Key_Down) {
        QWidget::keyPressEvent(key);
        return;
    }
    choose((key->key() >= Qt::Key_Right ? chosen_ + 1 : std::max(chosen_, 0) + count - 1) % count);
}

} // namespace rankdbg::gui
