#include "gui/arrays/picture_parts.hpp"

#include "gui/look/colors.hpp"

#include <QPainter>
#include <cmath>

namespace rankdbg::gui {

QString shortNumber(double number) {
    return QString::number(number, 'g', 4);
}

void paintCross(QPainter& painter, QPointF centre, const QColor& ink) {
    painter.setPen(QPen(ink, 0));
    painter.drawLine(centre + QPointF(-3, -3), centre + QPointF(3, 3));
    painter.drawLine(centre + QPointF(-3, 3), centre + QPointF(3, -3));
}

void paintHeatMap(QPainter& painter, const QRect& area, const ArraySlice& slice) {
    painter.drawImage(area, slice.heat);
    painter.setClipRect(area);
    constexpr int pitch = 9;
    const int across = area.width() / pitch + 1;
    std::vector<bool> marked(static_cast<std::size_t>(across) * (area.height() / pitch + 1));
    const int width = slice.heat.width();
    for (int at = 0; at < std::ssize(slice.numbers); ++at) {
        if (std::isfinite(slice.numbers[at])) {
            continue;
        }
        const int row = at / width;
        const QPointF offset((at % width + 0.5) * area.width() / width,
                             (row + 0.5) * area.height() / slice.heat.height());
        const auto spot = static_cast<std::size_t>(offset.y() / pitch) * across +
                          static_cast<std::size_t>(offset.x() / pitch);
        if (!marked[spot]) {
            marked[spot] = true;
            painter.fillRect(QRectF(area.topLeft() + offset - QPointF(3, 3), QSizeF(7, 7)), color::notNumber);
            paintCross(painter, area.topLeft() + offset, Qt::white);
        }
    }
    painter.setClipping(false);
}

void paintRing(QPainter& painter, const QRectF& area, const ArraySlice& slice, QPoint cell) {
    const auto pixel = slice.flat() ? cell.transposed() : cell;
    const auto centre = area.topLeft() + QPointF((pixel.x() + 0.5) * area.width() / slice.heat.width(),
                                                 (pixel.y() + 0.5) * area.height() / slice.heat.height());
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    for (const auto& [ink, width] : {std::pair{Qt::black, 4}, {Qt::white, 2}}) { // on any colour
        painter.setPen(QPen(ink, width));
        painter.drawEllipse(centre, 9, 9);
    }
    painter.restore();
}

void paintColorScale(QPainter& painter, const QRect& beside, const ArraySlices& all) {
    const int line = painter.fontMetrics().height();
    const QRect bar(beside.right() + 10, beside.top(), 12,
                    beside.height() - (all.anyNotFinite ? line + 6 : 0));
    if (all.anyNotFinite) {
        const QRect key(bar.left(), beside.bottom() - 11, 12, 12);
        painter.fillRect(key, color::notNumber);
        paintCross(painter, QRectF(key).center(), Qt::white);
        painter.setPen(color::ink);
        painter.drawText(key.right() + 5, key.bottom(), "NaN, Inf");
    }
    for (int y = 0; y < bar.height(); ++y) {
        painter.fillRect(bar.left(), bar.top() + y, bar.width(), 1,
                         color::scale(1 - static_cast<double>(y) / bar.height()));
    }
    const auto words = bar.adjusted(16, 0, 10 * line, 0);
    painter.setPen(color::muted);
    painter.drawText(words, Qt::AlignTop, shortNumber(all.most));
    painter.drawText(words, Qt::AlignVCenter, all.logarithmic ? "log |x|" : "");
    painter.drawText(words, Qt::AlignBottom, shortNumber(all.least));
}

} // namespace rankdbg::gui
