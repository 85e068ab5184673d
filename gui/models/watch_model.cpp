#include "gui/models/watch_model.hpp"

#include "client/job.hpp"
#include "gui/look/colors.hpp"
#include "gui/look/icons.hpp"
#include "gui/look/number_text.hpp"
#include "gui/session/wording.hpp"

#include <QFont>

namespace rankdbg::gui {
namespace {

QString whyOdd(const Label& why) {
    return why.value == "differs" ? "unlike the rest" : text(why.value);
}

} // namespace

void WatchModel::show(const RankSet& ranks, std::shared_ptr<const client::WatchTable> table, bool merged) {
    // From stop to stop the shape mostly stays, and the view then keeps its place and its selection.
    const auto numberOf = [](const auto& column) { return column->number; };
    const bool sameShape = ranks == rows_.ranks() && merged == merged_ &&
                           (!merged || table->merged.size() == table_->merged.size()) &&
                           std::ranges::equal(table->columns, table_->columns, {}, numberOf, numberOf);
    if (sameShape) {
        table_ = std::move(table);
        changed();
        Q_EMIT headerDataChanged(Qt::Horizontal, 0, columnCount({}) - 1);
        return;
    }
    beginResetModel();
    rows_ = RankRows(ranks);
    table_ = std::move(table);
    merged_ = merged;
    endResetModel();
}

void WatchModel::setStates(const RankSet& stopped, std::optional<Rank> current) {
    stopped_ = stopped;
    current_ = current;
    changed();
}

const client::WatchColumn* WatchModel::columnAt(int column) const {
    return column > 0 && column <= std::ssize(table_->columns) ? table_->columns[column - 1].get() : nullptr;
}

RankSet WatchModel::ranksAt(int row) const {
    return merged_ ? table_->merged.at(row) : RankSet(rows_.rankAt(row));
}

int WatchModel::rowOf(Rank rank) const {
    if (!merged_) {
        return rows_.ranks().contains(rank) ? rows_.rowOf(rank) : -1;
    }
    const auto& sets = table_->merged;
    const auto found = std::ranges::find_if(sets, [rank](const RankSet& set) { return set.contains(rank); });
    return found == sets.end() ? -1 : static_cast<int>(found - sets.begin());
}

int WatchModel::rowCount(const QModelIndex& parent) const {
    if (parent.isValid()) {
        return 0;
    }
    return merged_ ? static_cast<int>(table_->merged.size()) : rows_.count();
}

int WatchModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(table_->columns.size()) + 1;
}

QVariant WatchModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const auto own = merged_ ? RankSet() : ranksAt(index.row());
    const auto& ranks = merged_ ? table_->merged.at(index.row()) : own;
    const bool isCurrent = current_ && ranks.contains(*current_);
    if (const auto* column = columnAt(index.column())) {
        return cellData(*column, isCurrent ? *current_ : ranks.front(), role);
    }
    if (role == Qt::DisplayRole) {
        return rankLabel(ranks);
    }
    if (role == Qt::ToolTipRole) {
        return toolTip(capitalize(text(ranks.describe())) + "\nClick to look at it.");
    }
    if (role == Qt::FontRole && isCurrent) {
        QFont font;
        font.setBold(true);
        return font;
    }
    return role == Qt::ForegroundRole ? QVariant(isCurrent ? color::accent : color::muted) : QVariant();
}

QVariant WatchModel::cellData(const client::WatchColumn& column, Rank rank, int role) const {
    constexpr qsizetype longestShown = 300;
    const auto* value = column.at(rank);
    if (value == nullptr) {
        return {};
    }
    const bool stale = !stopped_.contains(rank);
    const bool changed = !stale && column.changed[rank.value];
    switch (role) {
    case Qt::DisplayRole:
        return value->failed ? text(value->text)
                             : withFormat(shorten(text(value->text), longestShown), NumberFormat::Shortest);
    case Qt::EditRole:
    case Qt::UserRole: // what is copied
        return text(value->text);
    case Qt::ToolTipRole: {
        const auto* why = client::valueOf(column.comparison.odd, rank);
        return toolTip((stale ? "At the rank's last stop: " : "") + text(value->text) +
                       (changed ? "\nChanged since the stop before" : "") +
                       (why != nullptr ? "\nOdd: " + whyOdd(*why) : QString()));
    }
    case Qt::DecorationRole:
        return column.odd.contains(rank) ? icon(Glyph::Warning) : QVariant();
    case Qt::BackgroundRole:
        return changed ? color::warningPaper : QVariant();
    case Qt::ForegroundRole:
        return stale || value->failed ? color::stale : color::ink;
    case Qt::FontRole: {
        QFont font;
        font.setItalic(stale);
        font.setBold(changed);
        return font;
    }
    default:
        return {};
    }
}

QVariant WatchModel::headerData(int section, Qt::Orientation orientation, int role) const {
    const auto* column = columnAt(section);
    if (orientation != Qt::Horizontal || (column == nullptr && section != 0)) {
        return {};
    }
    if (role == Qt::DisplayRole) {
        return column != nullptr ? text(column->expression) : "$rank";
    }
    if (role != Qt::ToolTipRole || column == nullptr) {
        return {};
    }
    auto tip =
        text(column->expression) + (column->request.calls ? "\nIt calls the program at every stop" : "");
    if (const auto& all = column->comparison; all.min && all.max && all.mean) {
        tip += "\nmin " + text(*all.min) + "\nmax " + text(*all.max) + "\nmean " + text(*all.mean);
    }
    for (const auto& [ranks, why] : column->comparison.odd) {
        tip += "\nOdd: " + rankPhrase(ranks) + " (" + whyOdd(why) + ')';
    }
    return toolTip(tip);
}

Qt::ItemFlags WatchModel::flags(const QModelIndex& index) const {
    const auto* column = index.isValid() ? columnAt(index.column()) : nullptr;
    const auto rank = column == nullptr ? Rank()
                      : merged_         ? table_->merged.at(index.row()).front()
                                        : rows_.rankAt(index.row());
    const auto* value = column != nullptr && stopped_.contains(rank) ? column->at(rank) : nullptr;
    return QAbstractTableModel::flags(index).setFlag(Qt::ItemIsEditable, value != nullptr && !value->failed &&
                                                                             !value->expandable);
}

bool WatchModel::setData(const QModelIndex& index, const QVariant& value, int role) {
    if (const auto* column = columnAt(index.column());
        column != nullptr && role == Qt::EditRole && value != index.data(role)) {
        Q_EMIT assignRequested(column->request.expression.value_or(""), value.toString(),
                               ranksAt(index.row()));
    }
    return false;
}

void WatchModel::changed() {
    if (rowCount({}) > 0) {
        Q_EMIT dataChanged(index(0, 0), index(rowCount({}) - 1, columnCount({}) - 1));
    }
}

} // namespace rankdbg::gui
