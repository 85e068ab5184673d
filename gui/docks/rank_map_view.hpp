// Draws every rank as a cell, as large as the room allows. Where there is no room for a cell each, a cell
// holds several neighbours and shows the one that stands out, so one odd rank in 100,000 stays visible.
#pragma once

#include "gui/docks/rank_map_layout.hpp"
#include "gui/models/rank_coloring.hpp"

#include <QAbstractScrollArea>
#include <functional>

namespace rankdbg::gui {

class RankMapView : public QAbstractScrollArea {
    Q_OBJECT
public:
    explicit RankMapView(std::function<QString(const RankSet&)> describe);

    // Each is a block of cells under its title, if it has one.
    void setSections(const Groups<QString>& sections);
    void setColoring(RankColoring coloring);
    void setFocusAndCurrent(const RankSet& focus, std::optional<Rank> current);

    [[nodiscard]] const RankColoring& coloring() const { return coloring_; }
    // In the viewport; empty for a rank that is not on the map.
    [[nodiscard]] QRect areaOf(Rank rank) const;

Q_SIGNALS:
    void focusChosen(const rankdbg::RankSet& ranks); // empty for all
    void currentChosen(rankdbg::Rank rank);

protected:
    void paintEvent(QPaintEvent* paint) override;
    void resizeEvent(QResizeEvent* resize) override;
    void mousePressEvent(QMouseEvent* mouse) override;
    void mouseMoveEvent(QMouseEvent* mouse) override;
    void mouseReleaseEvent(QMouseEvent* mouse) override;
    void keyPressEvent(QKeyEvent* key) override;
    bool viewportEvent(QEvent* happened) override;

private:
    using Cell = RankMapLayout::Cell;

    void arrange();

    void paintSection(QPainter& painter, int number, const std::vector<bool>& focused);
    void paintLargeCell(QPainter& painter, const QRect& area, Rank rank, const RankClass& kind);
    // These two are in the viewport.
    [[nodiscard]] QRect areaOf(Cell cell) const;
    [[nodiscard]] Cell cellAt(const QPoint& point) const;
    [[nodiscard]] Rank standingOut(Cell cell) const;

    std::function<QString(const RankSet&)> describe_;
    RankMapLayout layout_;
    RankColoring coloring_;
    RankSet focus_;
    std::optional<Rank> current_;
    std::optional<Cell> anchor_;
    std::optional<Cell> reach_; // where Shift and the arrows have got to
    std::optional<RankSet> dragged_;
};

} // namespace rankdbg::gui
