// The session's breakpoints. Ticking one only asks for the change: the session's next list shows it.
#pragma once

#include "client/job.hpp"

#include <QAbstractTableModel>

namespace rankdbg::gui {

class BreakpointModel : public QAbstractTableModel {
    Q_OBJECT
public:
    enum Column { Number, Where, Ranks, Stops, Condition, Hits, ColumnCount };

    void show(const client::Job& job);
    // Takes them from a listing. They are kept until the next, or until the breakpoint goes.
    void setHits(const std::vector<BreakpointInfo>& listed);
    [[nodiscard]] const BreakpointInfo& at(int row) const { return breakpoints_.at(row); }

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    [[nodiscard]] Qt::ItemFlags flags(const QModelIndex& index) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

Q_SIGNALS:
    void enableRequested(rankdbg::BreakpointId breakpoint, bool enabled);

private:
    [[nodiscard]] QStringList cellsOf(const BreakpointInfo& breakpoint) const;

    std::vector<BreakpointInfo> breakpoints_;
    std::map<BreakpointId, Answers<ValueText>> hits_; // each value is a count
    RankSet allRanks_;
    StopMode stopMode_ = StopMode::All;
};

} // namespace rankdbg::gui
