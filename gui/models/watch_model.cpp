#include "gui/models/watch_model.hpp"

#include "gui/client/wording.hpp"
#include "gui/look/colors.hpp"

#include <QFont>

namespace rankdbg::gui {

void WatchModel::reset(const RankSet& ranks) {
    beginResetModel();
    rows_ = RankRows(ranks);
    stopped_ = {};
    watches_.clear();
    endResetModel();
}

void WatchModel::setStopped(const RankSet& stopped) {
    stopped_ = stopped;
    for (auto& watch : watches_) {
        watch.fresh = watch.fresh & stopped_;
    }
    changed(0, columnCount({}) - 1);
}

void WatchModel::update(const event::Watch& news) {
    auto watch = std::ranges::lower_bound(watches_, news.number, {}, &Watch::number);
    const auto column = static_cast<int>(watch - watches_.begin());
    if (watch == watches_.end() || watch->number != news.number) {
        beginInsertColumns({}, column, column);
        watch = watches_.insert(watch, {.number = news.number, .expression = text(news.expression)});
        endInsertColumns();
    }
    std::vector<RankSet::Range> answered;
    for (const auto& [ranks, answer] : news.groups) {
        if (answer.value) {
            watch->cells.assign(ranks, {*answer.value + (answer.cut.value_or(false) ? "…" : "")});
        } else {
            // "It is running" must not replace the last value.
            watch->cells.assign(ranks & stopped_, {answer.error.value_or(""), true});
        }
        answered.insert(answered.end(), ranks.ranges().begin(), ranks.ranges().end());
    }
    watch->fresh |= RankSet::fromRanges(std::move(answered)) & stopped_;
    changed(column, column);
}

void WatchModel::keepOnly(const std::vector<WatchId>& live) {
    for (int column = columnCount({}) - 1; column >= 0; --column) {
        if (watchAt(column) != rankWatch && std::ranges::find(live, watchAt(column)) == live.end()) {
            beginRemoveColumns({}, column, column);
            watches_.erase(watches_.begin() + column);
            endRemoveColumns();
        }
    }
}

int WatchModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : rows_.count();
}

int WatchModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(watches_.size());
}

QVariant WatchModel::data(const QModelIndex& index, int role) const {
    constexpr qsizetype longestShown = 300;
    if (!index.isValid()) {
        return {};
    }
    const auto& watch = watches_.at(index.column());
    const auto rank = rows_.rankAt(index.row());
    const auto* cell = watch.cells.find(rank);
    if (cell == nullptr) {
        return {};
    }
    const bool stale = watch.number != rankWatch && !watch.fresh.contains(rank);
    switch (role) {
    case Qt::DisplayRole:
        return shorten(text(cell->text), longestShown);
    case Qt::ToolTipRole:
        return toolTip((stale ? "At the rank's last stop: " : "") + text(cell->text));
    case Qt::ForegroundRole:
        if (stale) {
            return color::stale;
        }
        return cell->failed ? color::danger : color::ink;
    case Qt::FontRole: {
        QFont font;
        font.setItalic(stale);
        return font;
    }
    default:
        return {};
    }
}

QVariant WatchModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount({})) {
        return {};
    }
    const auto& expression = watches_.at(section).expression;
    if (role == Qt::ToolTipRole) {
        return toolTip(expression);
    }
    return role == Qt::DisplayRole ? expression : QVariant();
}

void WatchModel::changed(int firstColumn, int lastColumn) {
    if (rows_.count() > 0 && firstColumn <= lastColumn) {
        Q_EMIT dataChanged(index(0, firstColumn), index(rows_.count() - 1, lastColumn));
    }
}

} // namespace rankdbg::gui
