#include "gui/models/variable_model.hpp"

#include "gui/look/colors.hpp"
#include "gui/session/wording.hpp"
#include "present/comparison.hpp"

#include <QFont>

namespace rankdbg::gui {

void VariableModel::clear() {
    beginResetModel();
    root_->children.clear();
    endResetModel();
}

void VariableModel::show(std::vector<Row> rows, const Context& context) {
    owner_ += context.rank != context_.rank || context.function != context_.function ? 1 : 0;
    context_ = context;
    stale_ = false;
    setRows({}, std::move(rows), 0);
}

void VariableModel::showParts(const QModelIndex& parent, std::vector<Row> rows, int first,
                              const QString& rest) {
    if (!rest.isEmpty()) {
        rows.push_back({.name = "…", .value = rest, .failed = true});
    }
    setRows(parent, std::move(rows), std::min(first, partsShown(parent)));
}

void VariableModel::dropParts(const QModelIndex& parent) {
    setRows(parent, {}, 0);
}

void VariableModel::setFormat(NumberFormat format) {
    Q_EMIT layoutAboutToBeChanged();
    format_ = format;
    Q_EMIT layoutChanged();
}

void VariableModel::setStale() {
    stale_ = true;
    if (rowCount({}) > 0) {
        Q_EMIT dataChanged(index(0, 0, {}), index(rowCount({}) - 1, ColumnCount - 1, {}));
    }
}

std::vector<VariableModel::Row> VariableModel::rowsOf(const std::vector<Variable>& variables,
                                                      const Context& context) {
    std::vector<Row> rows;
    for (const auto& [name, groups, shell] : variables) {
        const auto own = std::ranges::find_if(
            groups, [&](const auto& group) { return group.ranks.contains(context.rank); });
        if (own == groups.end()) { // another rank's frame has it
            continue;
        }
        const auto& answer = own->value;
        // A cut value cannot be compared, and of a large focus only the current rank is asked for parts.
        const bool known = (!answer || answer->mergeable()) && (groups.size() > 1 || own->ranks.size() > 1) &&
                           !differInAddressesOnly(groups);
        rows.push_back({.name = text(name),
                        .expression = answer ? answer->expression.value_or(name) : name,
                        .value = valueText(answer),
                        .type = text(answer ? answer->type.value_or("") : ""),
                        .sameOn = !known ? QString()
                                  : own->ranks == context.compared
                                      ? "all"
                                      : rankLabel(own->ranks) + (own->ranks.size() == 1 ? " only" : ""),
                        .others = groups.size() > 1 && known ? valuesByRank(groups) : QString(),
                        .expandable = answer && answer->expandable.value_or(false),
                        .failed = !answer,
                        .differs = known && groups.size() > 1});
    }
    return rows;
}

void VariableModel::setRows(const QModelIndex& parent, std::vector<Row> rows, int first) {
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
        if (node.owner != owner_ || node.row.failed || row.failed) {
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

VariableModel::Node* VariableModel::nodeAt(const QModelIndex& index) const {
    return index.isValid() ? static_cast<Node*>(index.internalPointer()) : root_.get();
}

QString VariableModel::textOf(const Row& row, int column) const {
    constexpr qsizetype longestShown = 300;
    switch (column) {
    case Name:
        return row.name;
    case Value:
        return row.failed || row.heading ? row.value
                                         : withFormat(shorten(row.value, longestShown), format_, row.type);
    case Type:
        return QString(row.type).replace("kind=", "").replace(") (", ")(");
    default:
        return listsOthers_ && row.differs ? row.others.simplified() : row.sameOn;
    }
}

int VariableModel::partsShown(const QModelIndex& parent) const {
    const auto& nodes = nodeAt(parent)->children;
    return static_cast<int>(nodes.size()) - (!nodes.empty() && nodes.back()->row.expression.empty() ? 1 : 0);
}

QModelIndex VariableModel::index(int row, int column, const QModelIndex& parent) const {
    return hasIndex(row, column, parent) ? createIndex(row, column, nodeAt(parent)->children[row].get())
                                         : QModelIndex();
}

QModelIndex VariableModel::parent(const QModelIndex& child) const {
    const auto* node = nodeAt(child)->parent;
    return node == nullptr || node == root_.get() ? QModelIndex() : createIndex(node->position, 0, node);
}

int VariableModel::rowCount(const QModelIndex& parent) const {
    return parent.column() > 0 ? 0 : static_cast<int>(nodeAt(parent)->children.size());
}

int VariableModel::columnCount(const QModelIndex& /*parent*/) const {
    return ColumnCount;
}

bool VariableModel::hasChildren(const QModelIndex& parent) const {
    return rowCount(parent) > 0 || (parent.column() == 0 && nodeAt(parent)->row.expandable);
}

QVariant VariableModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    const auto& node = *nodeAt(index);
    const auto& row = node.row;
    const bool changed = index.column() == Value && !stale_ && node.before && node.before != row.value;
    switch (role) {
    case Qt::DisplayRole:
        return textOf(row, index.column());
    case Qt::EditRole:
        return withoutPadding(row.value);
    case Qt::UserRole: // what is copied
        return index.column() == Value ? row.value : textOf(row, index.column());
    case Qt::ToolTipRole:
        if (index.column() == Name || index.column() == Type) {
            return toolTip((row.heading ? row.name : text(row.expression)) +
                           (row.type.isEmpty() ? "" : '\n' + row.type));
        }
        return toolTip((row.differs ? row.value + "\n\n" + row.others : row.value) +
                       (changed ? "\nWas " + *node.before : QString()));
    case Qt::BackgroundRole:
        return changed ? color::warningPaper : QVariant();
    case Qt::ForegroundRole:
        if (row.expression.empty() && !stale_) { // a click on it reads more
            return color::accent;
        }
        if (index.column() == Type || (row.heading && index.column() == Value)) {
            return color::muted;
        }
        if (!row.heading && (stale_ || (row.failed && index.column() == Value) || index.column() == SameOn)) {
            return row.differs && !stale_ && index.column() == SameOn ? color::stopped : color::stale;
        }
        return {};
    case Qt::FontRole: {
        QFont font;
        font.setItalic(stale_ && !row.heading);
        font.setBold(changed || (index.column() == SameOn && row.differs && !listsOthers_));
        return font;
    }
    default:
        return {};
    }
}

QVariant VariableModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation == Qt::Horizontal && role == Qt::ToolTipRole && section == SameOn && !listsOthers_) {
        return toolTip("The stopped ranks in focus that have the same value");
    }
    return orientation == Qt::Horizontal && role == Qt::DisplayRole
               ? QStringList{"Name", "Value", "Type", listsOthers_ ? "Other ranks" : "Same on"}.value(section)
               : QVariant();
}

Qt::ItemFlags VariableModel::flags(const QModelIndex& index) const {
    const auto& row = nodeAt(index)->row;
    return QAbstractItemModel::flags(index).setFlag(
        Qt::ItemIsEditable, index.column() == Value && !stale_ && !row.failed && !row.heading &&
                                (!row.expandable || row.value.startsWith("0x")));
}

bool VariableModel::setData(const QModelIndex& index, const QVariant& value, int role) {
    const auto& row = nodeAt(index)->row;
    if (index.isValid() && role == Qt::EditRole && value.toString() != row.value) {
        Q_EMIT assignRequested(row.expression, value.toString());
    }
    return false;
}

} // namespace rankdbg::gui
