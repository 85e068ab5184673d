#include "gui/arrays/time_plot.hpp"

#include "gui/arrays/picture_parts.hpp"
#include "gui/look/colors.hpp"
#include "gui/look/widgets.hpp"
#include "gui/session/wording.hpp"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace rankdbg::gui {

void TimePlot::show(std::optional<client::TimeSeries> series, const QString& unit, bool logarithmic) {
    series_ = std::move(series);
    unit_ = unit;
    scale_ = {.least = HUGE_VAL, .most = -HUGE_VAL, .logarithmic = logarithmic};
    for (std::size_t line = 0; series_ && line < series_->lines().size(); ++line) {
        for (const auto& sample : series_->lines()[line]) {
            for (const double end : {sample.least, sample.most}) {
                if (sample.finite > 0 && (!logarithmic || end != 0)) {
                    scale_.least = std::min(scale_.least, logarithmic ? std::abs(end) : end);
                    scale_.most = std::max(scale_.most, logarithmic ? std::abs(end) : end);
                }
            }
        }
    }
    update();
}

QRectF TimePlot::frame() const {
    const int digit = fontMetrics().horizontalAdvance('0');
    return rect().adjusted(11 * digit, 8, -20 * digit, -fontMetrics().height() - 6);
}

std::int64_t TimePlot::samples() const {
    return series_ ? (series_->lastTime() + series_->stride() - 1) / series_->stride() : 0;
}

void TimePlot::paintEvent(QPaintEvent* /*paint*/) {
    QPainter painter(this);
    painter.fillRect(rect(), color::paper);
    if (!series_) {
        paintHint(
            painter, rect(),
            "A watch is plotted here from stop to stop, and a value that a tracepoint logs from hit to hit.");
        return;
    }
    const auto area = frame();
    const int line = fontMetrics().height();
    const QRectF below(area.left(), area.bottom() + 3, area.width(), line);
    const QRectF beside(0, area.top(), area.left() - 5, area.height());
    painter.setPen(color::rule);
    painter.drawRect(area);
    painter.setPen(color::muted);
    painter.drawText(below, Qt::AlignLeft, "1");
    painter.drawText(below, Qt::AlignHCenter,
                     series_->stride() > 1 ? QString("%1s, %L2 to a point").arg(unit_).arg(series_->stride())
                                           : unit_ + 's');
    painter.drawText(below, Qt::AlignRight, QString("%L1").arg(series_->lastTime()));
    if (scale_.least <= scale_.most) {
        painter.drawText(beside, Qt::AlignRight | Qt::AlignTop, shortNumber(scale_.most));
        painter.drawText(beside, Qt::AlignRight | Qt::AlignVCenter, scale_.logarithmic ? "log |x|" : "");
        painter.drawText(beside, Qt::AlignRight | Qt::AlignBottom, shortNumber(scale_.least));
    }
    const auto& ranks = series_->ranks();
    const int perColumn = std::max(static_cast<int>(area.height()) / line, 8);
    for (int number = 0; number < std::ssize(series_->lines()); ++number) {
        const auto ink = color::category(number);
        const int column = number / perColumn;
        const QRectF entry(area.right() + 8 + column * 9.5 * fontMetrics().horizontalAdvance('0'),
                           area.top() + number % perColumn * line, width(), 3 * line);
        painter.fillRect(QRectF(entry.left(), entry.top() + line / 2.0, 10, 3), ink);
        painter.setPen(color::ink);
        painter.drawText(entry.adjusted(14, 0, 0, 0),
                         ranks.empty() ? "Mean of all ranks,\nwithin the lowest\nand the highest"
                                       : rankPhrase(RankSet(ranks[number])));
        paintLine(painter, series_->lines()[number], ink);
    }
}

void TimePlot::paintLine(QPainter& painter, const std::vector<client::Sample>& line,
                         const QColor& ink) const {
    const auto area = frame().adjusted(4, 4, -4, -4);
    const auto count = samples();
    const auto xOf = [&](std::size_t at) {
        return area.left() +
               area.width() * (count > 1 ? static_cast<double>(at) / static_cast<double>(count - 1) : 0.5);
    };
    const auto yOf = [&](double number) { return area.bottom() - area.height() * scale_.fractionOf(number); };
    const bool sparse = count * 8 < static_cast<int>(area.width());
    auto pale = ink;
    pale.setAlpha(60);
    QPolygonF means;
    double crossed = -HUGE_VAL;
    for (std::size_t at = 0; at < line.size(); ++at) {
        const auto& sample = line[at];
        if (sample.finite > 0) {
            means << QPointF(xOf(at), yOf(sample.mean()));
        }
        if (const double half = sparse ? 3 : area.width() / static_cast<double>(count) / 2;
            sample.least < sample.most) {
            painter.fillRect(
                QRectF(QPointF(xOf(at) - half, yOf(sample.most)), QPointF(xOf(at) + half, yOf(sample.least)))
                    .normalized(),
                pale);
        }
        if (sample.notFinite > 0 && xOf(at) > crossed + 7) {
            crossed = xOf(at);
            paintCross(painter, {crossed, area.top()}, color::notNumber);
        }
    }
    painter.setRenderHint(QPainter::Antialiasing, sparse);
    painter.setPen(QPen(ink, sparse ? 1.5 : 0));
    painter.drawPolyline(means);
    for (const auto& point : sparse ? means : QPolygonF()) {
        painter.drawEllipse(point, 2, 2);
    }
    painter.setRenderHint(QPainter::Antialiasing, false);
}

bool TimePlot::event(QEvent* happened) {
    if (happened->type() != QEvent::ToolTip || !series_ || samples() == 0) {
        return QWidget::event(happened);
    }
    const auto* help = static_cast<QHelpEvent*>(happened);
    const auto at = std::clamp<std::int64_t>(
        qRound((help->x() - frame().left()) / frame().width() * static_cast<double>(samples() - 1)), 0,
        samples() - 1);
    auto tip = capitalize(unit_) +
               QString(series_->stride() > 1 ? "s from %L1" : " %L1").arg(at * series_->stride() + 1);
    for (std::size_t number = 0; number < series_->lines().size(); ++number) {
        const auto& line = series_->lines()[number];
        const auto sample = at < std::ssize(line) ? line[at] : client::Sample();
        const auto exact = [](double value) {
            return QString::number(value, 'g', QLocale::FloatingPointShortest);
        };
        QStringList parts(sample.finite == 0 ? 0 : 1,
                          exact(sample.least) +
                              (sample.least < sample.most ? " to " + exact(sample.most) : ""));
        parts += QStringList(sample.notFinite > 0 ? 1 : 0, "NaN or Inf");
        if (!parts.isEmpty()) {
            tip += '\n' +
                   (series_->ranks().empty() ? QString()
                                             : QString("[%1] ").arg(series_->ranks()[number].value)) +
                   parts.join("; ");
        }
    }
    QToolTip::showText(help->globalPos(), gui::toolTip(tip), this);
    return true;
}

} // namespace rankdbg::gui
