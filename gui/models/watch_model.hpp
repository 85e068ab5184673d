// One row for each rank and one column for each watch, $rank first.
#pragma once

#include "gui/models/rank_map.hpp"
#include "model/events.hpp"

#include <QAbstractTableModel>

namespace rankdbg::gui {

class WatchModel : public QAbstractTableModel {
public:
    static constexpr WatchId rankWatch{0};

    // Drops every watch.
    void reset(const RankSet& ranks);
    // A rank that is not stopped keeps its last values, shown as stale until new ones come.
    void setStopped(const RankSet& stopped);
    void update(const event::Watch& news);
    void keepOnly(const std::vector<WatchId>& live);

    [[nodiscard]] WatchId watchAt(int column) const { return watches_.at(column).number; }
    [[nodiscard]] const RankRows& rows() const { return rows_; }

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    struct Cell {
        std::string text;
        bool failed = false;
    };
    struct Watch {
        WatchId number;
        QString expression;
        RankMap<Cell> cells;
        RankSet fresh;
    };

    void changed(int firstColumn, int lastColumn);

    RankRows rows_;
    RankSet stopped_;
    std::vector<Watch> watches_; // by number
};

} // namespace rankdbg::gui
