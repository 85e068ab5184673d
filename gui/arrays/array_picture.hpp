// Draws the ranks' slices side by side on one scale, as heat maps or as line plots.
#pragma once

#include "gui/models/array_model.hpp"

#include <QWidget>

namespace rankdbg::gui {

class ArrayPicture : public QWidget {
    Q_OBJECT
public:
    enum Kind { Plot, Heat };

    void show(std::shared_ptr<const ArraySlices> all, Kind kind, std::optional<ArrayElement> marked);

Q_SIGNALS:
    void elementChosen(const rankdbg::gui::ArrayElement& element);

protected:
    void paintEvent(QPaintEvent* paint) override;
    void mouseDoubleClickEvent(QMouseEvent* mouse) override;
    bool event(QEvent* happened) override;

private:
    struct Element {
        int slice;
        int row;
        int column;
    };

    // Plots of one dimension share one panel.
    [[nodiscard]] bool overlaid() const;
    [[nodiscard]] QRect panel(int slice) const;
    [[nodiscard]] std::optional<Element> elementAt(const QPoint& point) const;
    void paintFrame(QPainter& painter, int number) const;
    void paintLines(QPainter& painter, int number) const;
    void paintLineKey(QPainter& painter) const;

    std::shared_ptr<const ArraySlices> all_ = std::make_shared<ArraySlices>();
    Kind kind_ = Heat;
    std::optional<ArrayElement> marked_;
};

} // namespace rankdbg::gui
