// Draws every rank as a cell, as large as the room allows. Where there is no room for a cell each, a cell
// holds several neighbours and shows the one that stands out, so one odd rank in 100,000 stays visible.
#pragma once

#include "gui/models/rank_coloring.hpp"
#include "gui/models/rank_map.hpp"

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
    struct Section {
        QString title;
        RankRows rows;
        int top = 0; // of its cells
    };
    struct Cell {
        int section = 0;
        int index = 0;
        auto operator<=>(const Cell&) const = default;
    };

    void arrange();
    int layOut(int pitch);
    void paintSection(QPainter& painter, int number, const std::vector<bool>& focused);
    void paintLargeCell(QPainter& painter, const QRect& area, Rank rank, const RankClass& kind);
    [[nodiscard]] int cellCount(const Section& section) const {
        return (section.rows.count() + perCell_ - 1) / perCell_;
    }
    [[nodiscard]] QRect areaOf(Cell cell) const;
    [[nodiscard]] std::optional<Cell> cellOf(Rank rank) const;
    // The nearest one. There must be a section.
    [[nodiscard]] Cell cellAt(const QPoint& point) const;
    [[nodiscard]] RankSet ranksBetween(Cell from, Cell to) const;
    [[nodiscard]] Rank standingOut(Cell cell) const;

    std::function<QString(const RankSet&)> describe_;
    std::vector<Section> sections_;
    RankColoring coloring_;
    RankSet focus_;
    std::optional<Rank> current_;
    std::optional<Cell> anchor_;
    std::optional<Cell> reach_; // where Shift and the arrows have got to
    std::optional<RankSet> dragged_;
    QSize pitch_{1, 1};
    int columns_ = 1;
    int perCell_ = 1;
};

} // namespace rankdbg::gui
