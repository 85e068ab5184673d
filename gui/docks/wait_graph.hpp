// Draws who waits for whom: a box for each set of ranks in the same situation, and an arrow to each box
// that holds a rank which they wait for.
#pragma once

#include "api/hang.hpp"

#include <QWidget>

namespace rankdbg::gui {

class WaitGraph : public QWidget {
    Q_OBJECT
public:
    WaitGraph();

    void show(const Groups<Situation>& situations);
    [[nodiscard]] QPoint centreOf(int box) const;

Q_SIGNALS:
    void chosen(const rankdbg::Place& place, const rankdbg::RankSet& ranks);

protected:
    void paintEvent(QPaintEvent* paint) override;
    void mousePressEvent(QMouseEvent* mouse) override;
    void keyPressEvent(QKeyEvent* key) override;

private:
    // From the coordinates of the boxes to the widget's. It shrinks a graph that would not fit.
    [[nodiscard]] QTransform fit() const;
    [[nodiscard]] QRectF areaOf(int box) const;
    void paintArrow(QPainter& painter, int from, int to) const;
    void paintBox(QPainter& painter, int box) const;
    void choose(int box);

    Groups<Situation> boxes_;
    std::size_t leftOut_ = 0;
    int chosen_ = -1;
};

} // namespace rankdbg::gui
