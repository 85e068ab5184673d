#include "gui/arrays/array_picture.hpp"

#include "gui/arrays/picture_parts.hpp"
#include "gui/look/colors.hpp"
#include "gui/session/wording.hpp"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>
#include <cmath>

namespace rankdbg::gui {
namespace {

constexpr int mostLines = 12;

// A plot runs along the longer dimension.
bool runsDown(const ArraySlice& slice) {
    return slice.rows >= slice.columns;
}

} // namespace

void ArrayPicture::show(std::shared_ptr<const ArraySlices> all, Kind kind,
                        std::optional<ArrayElement> marked) {
    marked_ = marked;
    all_ = std::move(all);
    kind_ = kind;
    update();
}

bool ArrayPicture::overlaid() const {
    return kind_ == Plot && std::ranges::all_of(all_->slices, &ArraySlice::flat);
}

QRect ArrayPicture::panel(int slice) const {
    const int line = fontMetrics().height();
    const int digit = fontMetrics().horizontalAdvance('0');
    const int gap = kind_ == Heat ? 5 * digit : 2 * digit;
    const int count = overlaid() ? 1 : static_cast<int>(all_->slices.size());
    const auto room = rect().adjusted(kind_ == Heat ? digit : 9 * digit, line + 6,
                                      kind_ == Heat ? -12 * digit : -11 * digit, -line - 4);
    const int pitch = room.width() / count;
    return {room.left() + (overlaid() ? 0 : slice) * pitch + gap, room.top(), std::max(pitch - gap, 2),
            std::max(room.height(), 2)};
}

void ArrayPicture::paintEvent(QPaintEvent* /*paint*/) {
    QPainter painter(this);
    painter.fillRect(rect(), color::paper);
    for (int number = 0; number < std::ssize(all_->slices); ++number) {
        if (kind_ == Heat) {
            paintHeatMap(painter, panel(number), all_->slices[number]);
        }
        paintFrame(painter, number);
        if (kind_ == Plot) {
            paintLines(painter, number);
        }
    }
    if (marked_ && kind_ == Heat) {
        paintRing(painter, panel(marked_->slice), all_->slices[marked_->slice], marked_->cell);
    }
    if (!all_->slices.empty() && kind_ == Heat) {
        paintColorScale(painter, panel(static_cast<int>(all_->slices.size()) - 1), *all_);
    } else if (!overlaid()) {
        paintLineKey(painter);
    }
}

void ArrayPicture::paintFrame(QPainter& painter, int number) const {
    const auto& slice = all_->slices[number];
    const auto area = panel(number);
    const int line = fontMetrics().height();
    if (overlaid()) {
        const QRect entry(area.right() + 8, area.top() + number * line, width(), line);
        painter.fillRect(entry.left(), entry.center().y(), 10, 3, color::category(number));
        painter.setPen(color::ink);
        painter.drawText(entry.adjusted(14, 0, 0, 0), rankPhrase(slice.ranks));
    } else {
        painter.setPen(color::ink);
        const auto title = capitalize(rankPhrase(slice.ranks));
        painter.drawText(QRect(area.left(), 3, area.width(), line), Qt::AlignCenter,
                         fontMetrics().horizontalAdvance(title) <= area.width() ? title
                                                                                : rankLabel(slice.ranks));
    }
    if (overlaid() && number > 0) {
        return;
    }
    painter.setPen(color::rule);
    painter.drawRect(area.adjusted(-1, -1, 0, 0));
    const int along = slice.flat() || (kind_ == Plot && runsDown(slice)) ? 0 : 1;
    const auto label = [&](int axis, bool last) {
        return QString::number(slice.indexAt(axis, last ? slice.extent(axis) - 1 : 0));
    };
    const QRect below(area.left(), area.bottom() + 3, area.width(), line);
    painter.setPen(color::muted);
    if (fontMetrics().horizontalAdvance(label(along, false) + "  " + label(along, true)) <= area.width()) {
        painter.drawText(below, Qt::AlignLeft, label(along, false));
    }
    painter.drawText(below, Qt::AlignRight | Qt::TextDontClip, label(along, true));
    if (!slice.flat() && area.width() > 8 * line) {
        painter.drawText(below, Qt::AlignHCenter, nameOfDimension(slice.inWhole(along)));
    }
    const QRect beside(0, area.top(), area.left() - 4, area.height());
    if (kind_ == Heat ? !slice.flat() : number == 0) {
        painter.drawText(beside, Qt::AlignRight | Qt::AlignTop,
                         kind_ == Heat ? label(0, false) : shortNumber(all_->most));
        painter.drawText(beside, Qt::AlignRight | Qt::AlignBottom,
                         kind_ == Heat ? label(0, true) : shortNumber(all_->least));
    }
}

void ArrayPicture::paintLines(QPainter& painter, int number) const {
    const auto& slice = all_->slices[number];
    const QRectF area = panel(number);
    const bool down = runsDown(slice);
    const int points = down ? slice.rows : slice.columns;
    const int lines = down ? slice.columns : slice.rows;
    // Smooth lines cost too much where there are many points, and there they look no better.
    painter.setRenderHint(QPainter::Antialiasing, points <= 2 * area.width());
    for (int line = 0; line < lines; line += (lines + mostLines - 1) / mostLines) {
        const auto ink =
            slice.flat() ? color::category(number) : color::scale(0.15 + 0.7 * line / std::max(lines - 1, 1));
        QPolygonF run;
        double crossed = -HUGE_VAL;
        const auto finish = [&] {
            painter.setPen(QPen(ink, 0));
            run.size() == 1 ? painter.drawEllipse(run.front(), 1.5, 1.5) : painter.drawPolyline(run);
            run.clear();
        };
        for (int point = 0; point < points;) {
            // The points of one column of pixels become their lowest and their highest.
            const auto xOf = [&](int at) {
                return area.left() + (area.width() - 1) * at / std::max(points - 1, 1);
            };
            const double x = xOf(point);
            auto [low, high] = std::pair{HUGE_VAL, -HUGE_VAL};
            bool broken = false;
            for (; point < points && xOf(point) < x + 1; ++point) {
                const double value = down ? slice.number(point, line) : slice.number(line, point);
                broken = broken || !std::isfinite(value);
                low = std::isfinite(value) ? std::min(low, value) : low;
                high = std::isfinite(value) ? std::max(high, value) : high;
            }
            const auto yOf = [&](double value) {
                return area.bottom() - 3 - (area.height() - 6) * all_->fractionOf(value);
            };
            if (low <= high) {
                run << QPointF(x, yOf(low));
            }
            if (low < high) {
                run << QPointF(x, yOf(high));
            }
            if (broken) {
                finish();
            }
            if (broken && x > crossed + 7) {
                crossed = x;
                paintCross(painter, {x, area.top() + 5}, color::notNumber);
            }
        }
        finish();
    }
    painter.setRenderHint(QPainter::Antialiasing, false);
}

// In a plot, the colours tell the lines' other index.
void ArrayPicture::paintLineKey(QPainter& painter) const {
    const auto& slice = all_->slices.back();
    const auto last = panel(static_cast<int>(all_->slices.size()) - 1);
    const QRect bar(last.right() + 12, last.top(), 12, last.height());
    const int across = runsDown(slice) && !slice.flat() ? 1 : 0;
    const int lines = slice.extent(across);
    for (int y = 0; y < bar.height(); ++y) {
        painter.fillRect(bar.left(), bar.top() + y, bar.width(), 1,
                         color::scale(0.85 - 0.7 * y / bar.height()));
    }
    const auto words = bar.adjusted(16, 0, width(), 0);
    const auto thinned =
        lines > mostLines ? QString("\n1 in %1").arg((lines + mostLines - 1) / mostLines) : QString();
    painter.setPen(color::muted);
    painter.drawText(words, Qt::AlignTop, QString::number(slice.indexAt(across, lines - 1)));
    painter.drawText(words, Qt::AlignBottom, QString::number(slice.indexAt(across, 0)));
    painter.drawText(words, Qt::AlignVCenter, nameOfDimension(slice.inWhole(across)) + thinned);
}

std::optional<ArrayPicture::Element> ArrayPicture::elementAt(const QPoint& point) const {
    std::optional<Element> nearest;
    double distance = HUGE_VAL;
    for (int number = 0; number < std::ssize(all_->slices); ++number) {
        const auto& slice = all_->slices[number];
        const auto area = panel(number);
        if (!area.contains(point)) {
            continue;
        }
        const auto along = [&](int count) {
            return static_cast<int>(qint64{point.x() - area.left()} * count / area.width());
        };
        const double height = static_cast<double>(point.y() - area.top()) / area.height();
        if (kind_ == Heat) {
            return slice.flat()
                       ? Element{number, along(slice.rows), 0}
                       : Element{number, static_cast<int>(height * slice.rows), along(slice.columns)};
        }
        for (int line = 0; line < std::min(slice.rows, slice.columns); ++line) {
            const auto element = runsDown(slice) ? Element{number, along(slice.rows), line}
                                                 : Element{number, line, along(slice.columns)};
            const double away =
                std::abs(all_->fractionOf(slice.number(element.row, element.column)) - (1 - height));
            if (!nearest || away < distance) {
                nearest = element;
                distance = std::isfinite(away) ? away : distance;
            }
        }
    }
    return nearest;
}

void ArrayPicture::mouseDoubleClickEvent(QMouseEvent* mouse) {
    if (const auto element = elementAt(mouse->pos())) {
        Q_EMIT elementChosen({element->slice, {element->column, element->row}});
    }
}

bool ArrayPicture::event(QEvent* happened) {
    if (happened->type() != QEvent::ToolTip) {
        return QWidget::event(happened);
    }
    const auto* help = static_cast<QHelpEvent*>(happened);
    QString tip;
    if (const auto at = elementAt(help->pos())) {
        const auto& slice = all_->slices[at->slice];
        tip = capitalize(rankPhrase(slice.ranks)) + ": " + slice.subscripts(at->row, at->column) + " = " +
              slice.textAt(at->row, at->column);
    }
    QToolTip::showText(help->globalPos(), gui::toolTip(tip), this);
    return true;
}

} // namespace rankdbg::gui
