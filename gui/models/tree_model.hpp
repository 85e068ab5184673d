// A read-only tree of text that is replaced as a whole: the base of the smaller models.
#pragma once

#include <QAbstractItemModel>
#include <QIcon>
#include <vector>

namespace rankdbg::gui {

class TreeModel : public QAbstractItemModel {
public:
    explicit TreeModel(QStringList headers) : headers_(std::move(headers)) {}

    [[nodiscard]] QModelIndex index(int row, int column, const QModelIndex& parent) const override;
    [[nodiscard]] QModelIndex parent(const QModelIndex& child) const override;
    [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

protected:
    // Rows are numbered in the order in which they are added, after the invisible root.
    using RowId = std::size_t;
    static constexpr RowId root = 0;

    struct Row {
        QStringList cells;
        QString tip;
        bool bold = false;
        bool muted = false;
        QIcon icon;
    };

    // Both belong between beginResetModel and endResetModel.
    void clearRows() { nodes_.assign(1, {}); }
    RowId addRow(RowId parent, Row row);

private:
    struct Node {
        Row row;
        RowId parent = root;
        int position = 0;
        std::vector<RowId> children;
    };

    QStringList headers_;
    std::vector<Node> nodes_{1};
};

} // namespace rankdbg::gui
