#include "gui/models/breakpoint_model.hpp"

#include "base/text.hpp"
#include "client/breakpoints.hpp"
#include "gui/look/colors.hpp"
#include "gui/session/wording.hpp"
#include "present/answer_text.hpp"

namespace rankdbg::gui {
namespace {

QString whereOf(const BreakpointInfo& breakpoint) {
    const auto location = text(breakpoint.location);
    switch (breakpoint.kind) {
    case BreakpointKind::Watchpoint:
        return "when " + location +
               (!breakpoint.access                  ? " changes"
                : breakpoint.access == Access::Read ? " is read"
                                                    : " is read or written");
    case BreakpointKind::Throw:
        return "at a C++ throw";
    case BreakpointKind::Nan:
        return "at a NaN, a division by zero or an overflow";
    case BreakpointKind::Syscall:
        return location.isEmpty() ? "at any system call" : "at the system call " + location;
    default:
        break;
    }
    const auto places = client::placesOf(breakpoint);
    if (client::isPending(breakpoint)) {
        return (places.empty() ? location : fileAndLine(places.front())) + " (pending)";
    }
    const auto where = places.empty()            ? location
                       : places.front().function ? text(describe(places.front()))
                                                 : fileAndLine(places.front());
    return breakpoint.temporary ? where + " (once)" : where;
}

} // namespace

void BreakpointModel::show(const client::Job& job) {
    const bool sameRows = std::ranges::equal(breakpoints_, job.breakpoints, {}, &BreakpointInfo::number,
                                             &BreakpointInfo::number);
    if (!sameRows) {
        beginResetModel();
    }
    breakpoints_ = job.breakpoints;
    allRanks_ = job.ranks;
    stopMode_ = job.stopMode;
    if (!sameRows) {
        endResetModel();
    } else if (!breakpoints_.empty()) {
        Q_EMIT dataChanged(index(0, 0), index(rowCount({}) - 1, ColumnCount - 1));
    }
}

void BreakpointModel::setHits(const std::vector<BreakpointInfo>& listed) {
    hits_.clear();
    for (const auto& breakpoint : listed) {
        Merger<Result<ValueText>> counts;
        for (const auto& [ranks, answer] : breakpoint.groups) {
            if (answer && answer->hits) {
                counts.add(ranks, ValueText{std::to_string(*answer->hits)});
            }
        }
        hits_[breakpoint.number] = counts.take();
    }
    if (!breakpoints_.empty()) {
        Q_EMIT dataChanged(index(0, Hits), index(rowCount({}) - 1, Hits));
    }
}

int BreakpointModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(breakpoints_.size());
}

int BreakpointModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant BreakpointModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const auto& breakpoint = at(index.row());
    if (role == Qt::DisplayRole) {
        return cellsOf(breakpoint).value(index.column());
    }
    if (role == Qt::ToolTipRole && index.column() == Hits && hits_.contains(breakpoint.number)) {
        return toolTip(valuesByRank(hits_.at(breakpoint.number)));
    }
    if (role == Qt::ToolTipRole) {
        return toolTip(client::isPending(breakpoint) && index.column() == Where
                           ? "No code that is loaded has " + text(breakpoint.location) + " yet."
                           : cellsOf(breakpoint).value(index.column()));
    }
    if (role == Qt::CheckStateRole && index.column() == Number) {
        return breakpoint.enabled ? Qt::Checked : Qt::Unchecked;
    }
    if (role == Qt::ForegroundRole && (!breakpoint.enabled || client::isPending(breakpoint))) {
        return color::muted;
    }
    return {};
}

QVariant BreakpointModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole) {
        return {};
    }
    return QStringList{"No.", "Where", "Ranks", "Does", "Condition", "Hits by rank"}.value(section);
}

Qt::ItemFlags BreakpointModel::flags(const QModelIndex& index) const {
    return QAbstractTableModel::flags(index).setFlag(Qt::ItemIsUserCheckable, index.column() == Number);
}

bool BreakpointModel::setData(const QModelIndex& index, const QVariant& value, int role) {
    if (index.isValid() && role == Qt::CheckStateRole) {
        Q_EMIT enableRequested(at(index.row()).number, value.toInt() == Qt::Checked);
    }
    return false;
}

QStringList BreakpointModel::cellsOf(const BreakpointInfo& breakpoint) const {
    const QString stops = breakpoint.stop.value_or(stopMode_) == StopMode::All ? "All-stop" : "Single-stop";
    const auto does = breakpoint.kind == BreakpointKind::Trace
                          ? "Logs " + text(join(breakpoint.expressions, ", "))
                          : stops + (breakpoint.stop ? "" : " (default)");
    QStringList when;
    if (breakpoint.condition) {
        when.append(text(*breakpoint.condition));
    }
    if (breakpoint.ignore) {
        when.append("skips " + counted(*breakpoint.ignore, "hit"));
    }
    QString hits;
    if (const auto found = hits_.find(breakpoint.number); found != hits_.end()) {
        const auto& groups = found->second;
        hits =
            groups.size() == 1 ? valueText(groups.front().value) : valuesByRank(groups).replace('\n', "   ");
    }
    return {QString::number(breakpoint.number.value),
            whereOf(breakpoint),
            breakpoint.ranks == allRanks_ ? "all" : rankLabel(breakpoint.ranks),
            does,
            when.join(", "),
            hits};
}

} // namespace rankdbg::gui
