// One row for each rank: its state, its place and its host. Rows are computed from groups when shown.
#pragma once

#include "client/job.hpp"
#include "gui/models/rank_map.hpp"

#include <QAbstractTableModel>
#include <QItemSelection>

namespace rankdbg::gui {

class RankModel : public QAbstractTableModel {
public:
    enum Column { Number, State, Where, Host, ColumnCount };

    void show(const client::Job& job);

    [[nodiscard]] RankSet ranksOf(const QItemSelection& selection) const;
    [[nodiscard]] QItemSelection selectionOf(const RankSet& ranks) const;

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    [[nodiscard]] QString hostOf(Rank rank) const;

    RankRows rows_;
    Groups<client::RunState> statuses_;
    RankMap<std::string> hosts_;
};

} // namespace rankdbg::gui
