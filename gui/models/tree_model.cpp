#include "gui/models/tree_model.hpp"

#include "gui/look/colors.hpp"
#include "gui/session/background.hpp"
#include "gui/session/wording.hpp"

#include <QFont>

namespace rankdbg::gui {

void TreeModel::setRows(TreeRows rows) {
    beginResetModel();
    std::swap(rows_, rows);
    endResetModel();
    runInBackground([last = std::make_shared<TreeRows>(std::move(rows))] { *last = {}; });
}

std::optional<Place> TreeModel::placeAt(const QModelIndex& index) const {
    const auto& row = rows_.nodes_.at(index.internalId()).row;
    return row.path.empty()
               ? std::nullopt
               : std::optional(
                     Place{.line = row.line > 0 ? std::optional(row.line) : std::nullopt, .path = row.path});
}

QModelIndex TreeModel::indexOf(const std::string& path, int line) const {
    RowId found = root;
    for (RowId id = 1; id < rows_.nodes_.size(); ++id) {
        const auto& row = rows_.nodes_[id].row;
        found = row.line <= line && row.line >= rows_.nodes_[found].row.line && row.path == path ? id : found;
    }
    return found == root ? QModelIndex() : createIndex(rows_.nodes_[found].position, 0, found);
}

QModelIndex TreeModel::index(int row, int column, const QModelIndex& parent) const {
    if (!hasIndex(row, column, parent)) {
        return {};
    }
    return createIndex(row, column, rows_.nodes_.at(parent.internalId()).children.at(row));
}

QModelIndex TreeModel::parent(const QModelIndex& child) const {
    const auto id = rows_.nodes_.at(child.internalId()).parent;
    return id == root ? QModelIndex() : createIndex(rows_.nodes_.at(id).position, 0, id);
}

int TreeModel::rowCount(const QModelIndex& parent) const {
    return parent.column() > 0 ? 0 : static_cast<int>(rows_.nodes_.at(parent.internalId()).children.size());
}

int TreeModel::columnCount(const QModelIndex& /*parent*/) const {
    return static_cast<int>(headers_.size());
}

QVariant TreeModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const auto& row = rows_.nodes_.at(index.internalId()).row;
    if (role == Qt::DisplayRole) {
        return row.cells.value(index.column());
    }
    if (role == Qt::ToolTipRole) {
        return toolTip(row.tip);
    }
    if (role == Qt::ForegroundRole && row.muted) {
        return color::muted;
    }
    if (role == Qt::DecorationRole && index.column() == 0 && !row.icon.isNull()) {
        return row.icon;
    }
    if (role == Qt::FontRole && row.bold && index.column() == 0) {
        QFont font;
        font.setBold(true);
        return font;
    }
    return {};
}

QVariant TreeModel::headerData(int section, Qt::Orientation orientation, int role) const {
    return orientation == Qt::Horizontal && role == Qt::DisplayRole ? headers_.value(section) : QVariant();
}

TreeRows::Id TreeRows::add(Id parent, Row row) {
    const auto id = nodes_.size();
    const auto position = static_cast<int>(nodes_.at(parent).children.size());
    nodes_.push_back({.row = std::move(row), .parent = parent, .position = position});
    nodes_.at(parent).children.push_back(id);
    return id;
}

} // namespace rankdbg::gui
