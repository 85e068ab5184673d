// Where the cells of the rank map are, and which ranks each holds. Points count from the map's top, however
// far it is scrolled.
#pragma once

#include "base/groups.hpp"
#include "gui/models/rank_map.hpp"

#include <QRect>
#include <QString>

namespace rankdbg::gui {

class RankMapLayout {
public:
    static constexpr int margin = 6;
    static constexpr int largePitch = 32; // has room for a number above a symbol
    static constexpr int smallestPitch = 8;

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

    void setSections(const Groups<QString>& sections);
    // Makes the cells as large as the room allows. Gives the height that they take.
    int arrange(QSize room, int lineHeight);

    [[nodiscard]] const std::vector<Section>& sections() const { return sections_; }
    [[nodiscard]] int pitch() const { return pitch_.width(); }
    [[nodiscard]] int columns() const { return columns_; }
    [[nodiscard]] int perCell() const { return perCell_; }
    [[nodiscard]] int cellCount(const Section& section) const {
        return (section.rows.count() + perCell_ - 1) / perCell_;
    }
    [[nodiscard]] QRect areaOf(Cell cell) const;
    [[nodiscard]] std::optional<Cell> cellOf(Rank rank) const;
    // The nearest one. There must be a section.
    [[nodiscard]] Cell cellAt(const QPoint& point) const;
    [[nodiscard]] RankSet ranksBetween(Cell from, Cell to) const;

private:
    int layOut(int pitch, int width);

    std::vector<Section> sections_;
    QSize pitch_{1, 1};
    int lineHeight_ = 0;
    int columns_ = 1;
    int perCell_ = 1;
};

} // namespace rankdbg::gui
