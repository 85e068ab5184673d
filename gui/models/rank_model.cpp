#include "gui/models/rank_model.hpp"

#include "gui/models/rank_coloring.hpp"
#include "gui/session/wording.hpp"

namespace rankdbg::gui {
namespace {

QString whereOf(const Stop& stop) {
    return stop.place.line ? fileAndLine(stop.place) : text(stop.place.function.value_or(""));
}

} // namespace

void RankModel::show(const client::Job& job) {
    if (job.ranks == rows_.ranks()) {
        statuses_ = job.statuses;
        if (rows_.count() > 0) {
            Q_EMIT dataChanged(index(0, State), index(rows_.count() - 1, Where));
        }
        return;
    }
    beginResetModel();
    rows_ = RankRows(job.ranks);
    statuses_ = job.statuses;
    hosts_ = {};
    for (const auto& [ranks, host] : job.hosts) {
        hosts_.assign(ranks, host.value);
    }
    endResetModel();
}

RankSet RankModel::ranksOf(const QItemSelection& selection) const {
    std::vector<RankSet::Range> ranges;
    for (const auto& range : selection) {
        ranges.push_back({rows_.rankAt(range.top()).value, rows_.rankAt(range.bottom()).value});
    }
    return RankSet::fromRanges(std::move(ranges)) & rows_.ranks();
}

QItemSelection RankModel::selectionOf(const RankSet& ranks) const {
    QItemSelection selection;
    const auto shown = ranks & rows_.ranks();
    for (const auto& [first, last] : shown.ranges()) {
        selection.select(index(rows_.rowOf({first}), 0), index(rows_.rowOf({last}), ColumnCount - 1));
    }
    return selection;
}

int RankModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : rows_.count();
}

int RankModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant RankModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const auto rank = rows_.rankAt(index.row());
    const auto* status = client::valueOf(statuses_, rank);
    if (status == nullptr) {
        return {};
    }
    if (role == Qt::DisplayRole) {
        return QStringList{QString::number(rank.value), stateLabel(*status), whereOf(status->stop),
                           hostOf(rank)}
            .value(index.column());
    }
    if (role == Qt::DecorationRole && index.column() == State) {
        return icon(glyphOf(*status));
    }
    if (role == Qt::ToolTipRole) {
        return toolTip(statusSentence(RankSet(rank), *status) + "\nHost: " + hostOf(rank));
    }
    return {};
}

QVariant RankModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole) {
        return {};
    }
    return QStringList{"Rank", "State", "Where", "Host"}.value(section);
}

QString RankModel::hostOf(Rank rank) const {
    const auto* host = hosts_.find(rank);
    return host != nullptr ? text(*host) : QString();
}

} // namespace rankdbg::gui
