// Draws one field over all ranks, with their borders. A stretch of halo that differs from the neighbour's
// edge is a thick bar on the side of the rank that has the halo.
#pragma once

#include "gui/session/array_reading.hpp"

#include <QWidget>

namespace rankdbg::gui {

class FieldPicture : public QWidget {
    Q_OBJECT
public:
    void show(std::shared_ptr<const ArrayReading> reading,
              std::optional<std::pair<Rank, ArrayElement>> marked);

Q_SIGNALS:
    void rankChosen(rankdbg::Rank rank);

protected:
    void paintEvent(QPaintEvent* paint) override;
    void mousePressEvent(QMouseEvent* mouse) override;
    bool event(QEvent* happened) override;

private:
    [[nodiscard]] QRect frame() const;
    // From the field's elements to pixels.
    [[nodiscard]] QTransform placing() const;
    [[nodiscard]] const Field::Tile* tileAt(const QPoint& point) const;
    void paintAxes(QPainter& painter) const;
    void paintFlaws(QPainter& painter) const;

    std::shared_ptr<const ArrayReading> reading_ = std::make_shared<ArrayReading>();
    std::optional<std::pair<Rank, ArrayElement>> marked_;
};

} // namespace rankdbg::gui
