#include "gui/arrays/field_picture.hpp"

#include "gui/arrays/picture_parts.hpp"
#include "gui/look/colors.hpp"
#include "gui/session/wording.hpp"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

namespace rankdbg::gui {

void FieldPicture::show(std::shared_ptr<const ArrayReading> reading,
                        std::optional<std::pair<Rank, ArrayElement>> marked) {
    reading_ = std::move(reading);
    marked_ = marked;
    update();
}

QRect FieldPicture::frame() const {
    const int digit = fontMetrics().horizontalAdvance('0');
    return rect().adjusted(6 * digit, 6, -12 * digit, -fontMetrics().height() - 4);
}

QTransform FieldPicture::placing() const {
    const auto area = frame();
    const auto size = reading_->field.size;
    return QTransform::fromScale(area.width() / size.width(), area.height() / size.height()) *
           QTransform::fromTranslate(area.left(), area.top());
}

void FieldPicture::paintEvent(QPaintEvent* /*paint*/) {
    QPainter painter(this);
    painter.fillRect(rect(), color::paper);
    const auto& tiles = reading_->field.tiles;
    if (tiles.empty()) {
        return;
    }
    const auto placed = placing();
    const int line = fontMetrics().height();
    painter.fillRect(frame(), QBrush(color::stale, Qt::BDiagPattern)); // where a rank has not answered
    for (const auto& tile : tiles) {
        const auto exact = placed.mapRect(tile.area);
        const QRect area(exact.topLeft().toPoint(), exact.bottomRight().toPoint() - QPoint(1, 1));
        paintHeatMap(painter, area.isValid() ? area : QRect(area.topLeft(), QSize(1, 1)),
                     reading_->all.slices[tile.slice]);
        if (std::min(area.width(), area.height()) > 6) {
            painter.setPen(QColor(255, 255, 255, 170));
            painter.drawPolyline(QPolygon({area.bottomLeft(), area.topLeft(), area.topRight()}));
        }
        if (area.width() > 3 * line && area.height() > 3 * line / 2) {
            const auto label = QString::number(tile.rank.value);
            const QRect plate(area.topLeft() + QPoint(7, 7),
                              QSize(fontMetrics().horizontalAdvance(label) + 6, line));
            painter.fillRect(plate, QColor(0, 0, 0, 130));
            painter.setPen(Qt::white);
            painter.drawText(plate, Qt::AlignCenter, label);
        }
    }
    paintFlaws(painter);
    for (const auto& tile : tiles) {
        if (marked_ && marked_->first == tile.rank) {
            paintRing(painter, placed.mapRect(tile.area), reading_->all.slices[tile.slice],
                      marked_->second.cell);
        }
    }
    paintAxes(painter);
    paintColorScale(painter, frame(), reading_->all);
}

void FieldPicture::paintFlaws(QPainter& painter) const {
    const auto placed = placing();
    // A white rim first, so that a bar shows on any colour.
    for (const bool rim : {true, false}) {
        for (const auto& flaw : reading_->field.flaws) {
            const auto ink = rim ? QColor(Qt::white) : flaw.outerOnly ? color::stopped : color::danger;
            painter.setPen(QPen(ink, (flaw.outerOnly ? 3 : 5) + (rim ? 2 : 0), Qt::SolidLine, Qt::FlatCap));
            painter.drawLine(placed.map(flaw.line).translated(flaw.inwards * 3));
        }
    }
}

void FieldPicture::paintAxes(QPainter& painter) const {
    const auto area = frame();
    const auto& slice = reading_->all.slices.front();
    const auto size = reading_->field.size.toSize();
    const int first = slice.data.fortranOrder ? 1 : 0;
    const QRect below(area.left(), area.bottom() + 3, area.width(), fontMetrics().height());
    const QRect beside(0, area.top(), area.left() - 4, area.height());
    painter.setPen(color::muted);
    painter.drawText(below, Qt::AlignLeft, QString::number(first));
    painter.drawText(below, Qt::AlignRight, QString::number(size.width() + first - 1));
    if (!slice.flat()) {
        painter.drawText(below, Qt::AlignHCenter, nameOfDimension(slice.inWhole(1)));
        painter.drawText(beside, Qt::AlignRight | Qt::AlignTop, QString::number(first));
        painter.drawText(beside, Qt::AlignRight | Qt::AlignBottom,
                         QString::number(size.height() + first - 1));
    }
}

const Field::Tile* FieldPicture::tileAt(const QPoint& point) const {
    const auto& tiles = reading_->field.tiles;
    const auto inField = placing().inverted().map(QPointF(point));
    const auto found =
        std::ranges::find_if(tiles, [&](const Field::Tile& tile) { return tile.area.contains(inField); });
    return found == tiles.end() ? nullptr : &*found;
}

void FieldPicture::mousePressEvent(QMouseEvent* mouse) {
    if (const auto* tile = tileAt(mouse->pos())) {
        Q_EMIT rankChosen(tile->rank);
    }
}

bool FieldPicture::event(QEvent* happened) {
    if (happened->type() != QEvent::ToolTip) {
        return QWidget::event(happened);
    }
    const auto* help = static_cast<QHelpEvent*>(happened);
    QString tip;
    if (const auto* tile = tileAt(help->pos())) {
        const auto& slice = reading_->all.slices[tile->slice];
        const auto area = placing().mapRect(tile->area);
        const int x =
            std::min(static_cast<int>((help->x() - area.left()) / area.width() * slice.heat.width()),
                     slice.heat.width() - 1);
        const int y =
            std::min(static_cast<int>((help->y() - area.top()) / area.height() * slice.heat.height()),
                     slice.heat.height() - 1);
        const auto cell = slice.flat() ? QPoint(0, x) : QPoint(x, y);
        tip = QString("Rank %1: %2 = %3")
                  .arg(tile->rank.value)
                  .arg(slice.subscripts(cell.y(), cell.x()), slice.textAt(cell.y(), cell.x()));
        RankSet unlike;
        for (const auto& flaw : reading_->field.flaws) {
            unlike |= flaw.rank == tile->rank ? RankSet(flaw.neighbour) : RankSet();
        }
        tip += unlike.empty() ? "" : "\nIts halo differs from the edge of " + rankPhrase(unlike);
    }
    QToolTip::showText(help->globalPos(), gui::toolTip(tip), this);
    return true;
}

} // namespace rankdbg::gui
