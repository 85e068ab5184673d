// Draws a number over time: a line for each rank, or the mean of many ranks within the band of their
// extremes.
#pragma once

#include "client/time_series.hpp"
#include "gui/models/array_model.hpp"

#include <QWidget>

namespace rankdbg::gui {

class TimePlot : public QWidget {
public:
    // `unit` names its time: "stop" or "hit".
    void show(std::optional<client::TimeSeries> series, const QString& unit, bool logarithmic);
    [[nodiscard]] const std::optional<client::TimeSeries>& series() const { return series_; }

protected:
    void paintEvent(QPaintEvent* paint) override;
    bool event(QEvent* happened) override;

private:
    [[nodiscard]] QRectF frame() const;
    [[nodiscard]] std::int64_t samples() const;
    void paintLine(QPainter& painter, const std::vector<client::Sample>& line, const QColor& ink) const;

    std::optional<client::TimeSeries> series_;
    QString unit_;
    ArraySlices scale_; // only its ends
};

} // namespace rankdbg::gui
