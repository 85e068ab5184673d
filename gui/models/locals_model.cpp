#include "gui/models/locals_model.hpp"

#include "gui/look/colors.hpp"
#include "gui/session/wording.hpp"

#include <QFont>

namespace rankdbg::gui {

void LocalsModel::clear() {
    beginResetModel();
    root_->children.clear();
    endResetModel();
}

void LocalsModel::show(const std::vector<Variable>& variables, const Context& context) {
    owner_ += context.rank != context_.rank || context.function != context_.function ? 1 : 0;
    context_ = context;
    stale_ = false;
    // The session's order depends on which ranks were asked, and rows must not jump about.
    auto rows = rowsOf(variables);
    // The variables that mpif.h brings into every routine go last.
    std::ranges::stable_sort(rows, {}, [](const Row& row) {
        return std::pair{row.name.startsWith("mpi_"), row.name.toLower()};
    });
    setRows({}, std::move(rows), 0);
}

void LocalsModel::showParts(const QModelIndex& parent, const std::vector<Variable>& parts, int first,
                            const QString& rest) {
    auto rows = rowsOf(parts);
    if (!rest.isEmpty()) {
        rows.push_back({.name = "…", .value = rest, .failed = true});
    }
    setRows(parent, std::move(rows), std::min(first, partsShown(parent)));
}

void LocalsModel::dropParts(const QModelIndex& parent) {
    setRows(parent, {}, 0);
}

void LocalsModel::setStale() {
    stale_ = true;
    if (rowCount({}) > 0) {
        Q_EMIT dataChanged(index(0, 0, {}), index(rowCount({}) - 1, ColumnCount - 1, {}));
    }
}

std::vector<LocalsModel::Row> LocalsModel::rowsOf(const std::vector<Variable>& variables) const {
    std::vector<Row> rows;
    for (const auto& [name, groups, shell] : variables) {
        const auto own = std::ranges::find_if(
            groups, [this](const auto& group) { return group.ranks.contains(context_.rank); });
        if (own == groups.end()) { // another rank's frame has it
            continue;
        }
        const auto& answer = own->value;
        // A cut value cannot be compared, and of a large focus only the current rank is asked for parts.
        const bool known = (!answer || answer->mergeable()) && (groups.size() > 1 || own->ranks.size() > 1);
        rows.push_back({.name = text(name),
                        .expression = answer ? answer->expression.value_or(name) : name,
                        .value = valueText(answer),
                        .sameOn = !known ? QString()
                                  : own->ranks == context_.compared
                                      ? "all"
                                      : rankLabel(own->ranks) + (own->ranks.size() == 1 ? " only" : ""),
                        .others = groups.size() > 1 && known ? valuesByRank(groups) : QString(),
                        .expandable = answer && answer->expandable.value_or(false),
                        .failed = !answer,
                        .differs = known && groups.size() > 1});
    }
    return rows;
}

void LocalsModel::setRows(const QModelIndex& parent, std::vector<Row> rows, int first) {
    auto* owner = nodeAt(parent);
    auto& nodes = owner->children;
    const auto end = first + static_cast<int>(rows.size());
    int kept = first;
    for (; kept < std::min(end, static_cast<int>(nodes.size())); ++kept) {
        auto& node = *nodes[kept];
        auto& row = rows[kept - first];
        if (node.row.name != row.name || node.row.expandable != row.expandable) {
            break;
        }
        if (node.owner != owner_) {
            node.before.reset();
        } else if (node.stop != context_.stop) {
            node.before = node.row.value;
        }
        node.row = std::move(row);
        node.stop = context_.stop;
        node.owner = owner_;
    }
    if (kept > first) {
        Q_EMIT dataChanged(index(first, 0, parent), index(kept - 1, ColumnCount - 1, parent));
    }
    if (kept < std::ssize(nodes)) {
        beginRemoveRows(parent, kept, static_cast<int>(nodes.size()) - 1);
        nodes.resize(kept);
        endRemoveRows();
    }
    if (kept < end) {
        beginInsertRows(parent, kept, end - 1);
        for (int at = kept; at < end; ++at) {
            nodes.push_back(std::make_unique<Node>(
                Node{std::move(rows[at - first]), {}, context_.stop, owner_, owner, at}));
        }
        endInsertRows();
    }
}

LocalsModel::Node* LocalsModel::nodeAt(const QModelIndex& index) const {
    return index.isValid() ? static_cast<Node*>(index.internalPointer()) : root_.get();
}

std::string LocalsModel::expressionAt(const QModelIndex& index) const {
    return nodeAt(index)->row.expression;
}

int LocalsModel::partsShown(const QModelIndex& parent) const {
    const auto& nodes = nodeAt(parent)->children;
    return static_cast<int>(nodes.size()) - (!nodes.empty() && nodes.back()->row.expression.empty() ? 1 : 0);
}

QModelIndex LocalsModel::index(int row, int column, const QModelIndex& parent) const {
    return hasIndex(row, column, parent) ? createIndex(row, column, nodeAt(parent)->children[row].get())
                                         : QModelIndex();
}

QModelIndex LocalsModel::parent(const QModelIndex& child) const {
    const auto* node = nodeAt(child)->parent;
    return node == nullptr || node == root_.get() ? QModelIndex() : createIndex(node->position, 0, node);
}

int LocalsModel::rowCount(const QModelIndex& parent) const {
    return parent.column() > 0 ? 0 : static_cast<int>(nodeAt(parent)->children.size());
}

int LocalsModel::columnCount(const QModelIndex& /*parent*/) const {
    return ColumnCount;
}

bool LocalsModel::hasChildren(const QModelIndex& parent) const {
    return rowCount(parent) > 0 || (parent.column() == 0 && nodeAt(parent)->row.expandable);
}

QVariant LocalsModel::data(const QModelIndex& index, int role) const {
    constexpr qsizetype longestShown = 300;
    if (!index.isValid()) {
        return {};
    }
    const auto& node = *nodeAt(index);
    const auto& row = node.row;
    const bool changed = index.column() == Value && !stale_ && node.before && node.before != row.value;
    switch (role) {
    case Qt::DisplayRole:
        return QStringList{row.name, shorten(row.value, longestShown), row.sameOn}.value(index.column());
    case Qt::EditRole:
        return row.value;
    case Qt::ToolTipRole:
        if (index.column() == Name) {
            return toolTip(text(row.expression));
        }
        return toolTip((row.differs ? row.others : row.value) +
                       (changed ? "\nWas " + *node.before : QString()));
    case Qt::BackgroundRole:
        return changed ? color::warningPaper : QVariant();
    case Qt::ForegroundRole:
        if (row.expression.empty() && !stale_) { // a click on it reads more
            return color::accent;
        }
        if (stale_ || row.failed || index.column() == SameOn) {
            return row.differs && !stale_ ? color::stopped : color::stale;
        }
        return {};
    case Qt::FontRole: {
        QFont font;
        font.setItalic(stale_);
        font.setBold(changed || (index.column() == SameOn && row.differs));
        return font;
    }
    default:
        return {};
    }
}

QVariant LocalsModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation == Qt::Horizontal && role == Qt::ToolTipRole && section == SameOn) {
        return toolTip("The stopped ranks in focus that have the same value");
    }
    return orientation == Qt::Horizontal && role == Qt::DisplayRole
               ? QStringList{"Name", "Value", "Same on"}.value(section)
               : QVariant();
}

Qt::ItemFlags LocalsModel::flags(const QModelIndex& index) const {
    const auto& row = nodeAt(index)->row;
    return QAbstractItemModel::flags(index).setFlag(Qt::ItemIsEditable, index.column() == Value && !stale_ &&
                                                                            !row.failed && !row.expandable);
}

bool LocalsModel::setData(const QModelIndex& index, const QVariant& value, int role) {
    const auto& row = nodeAt(index)->row;
    if (index.isValid() && role == Qt::EditRole && value.toString() != row.value) {
        Q_EMIT assignRequested(row.expression, value.toString());
    }
    return false;
}

} // namespace rankdbg::gui
