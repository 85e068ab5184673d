// One column for each watch, $rank first, and one row for each rank or for each set of ranks that agree.
#pragma once

#include "client/watch_table.hpp"
#include "gui/models/rank_map.hpp"

#include <QAbstractTableModel>

namespace rankdbg::gui {

class WatchModel : public QAbstractTableModel {
    Q_OBJECT
public:
    void show(const RankSet& ranks, std::shared_ptr<const client::WatchTable> table, bool merged);
    // A rank that is not stopped keeps its last values, shown as stale.
    void setStates(const RankSet& stopped, std::optional<Rank> current);

    // Null for $rank.
    [[nodiscard]] const client::WatchColumn* columnAt(int column) const;
    [[nodiscard]] RankSet ranksAt(int row) const;
    [[nodiscard]] int rowOf(Rank rank) const;

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    [[nodiscard]] Qt::ItemFlags flags(const QModelIndex& index) const override;
    // Only asks for the change.
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

Q_SIGNALS:
    void assignRequested(const std::string& expression, const QString& value, const rankdbg::RankSet& ranks);

private:
    [[nodiscard]] QVariant cellData(const client::WatchColumn& column, Rank rank, int role) const;
    void changed();

    RankRows rows_;
    std::shared_ptr<const client::WatchTable> table_ = std::make_shared<client::WatchTable>();
    bool merged_ = false;
    RankSet stopped_;
    std::optional<Rank> current_;
};

} // namespace rankdbg::gui
