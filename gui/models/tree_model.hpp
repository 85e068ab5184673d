// A read-only tree of text that is replaced as a whole, and the base of the smaller models.
#pragma once

#include "api/stops.hpp"

#include <QAbstractItemModel>
#include <QIcon>
#include <vector>

namespace rankdbg::gui {

// The rows of a tree. They can be made on any thread.
class TreeRows {
public:
    // Rows are numbered in the order in which they are added, after the invisible root.
    using Id = std::size_t;
    static constexpr Id root = 0;

    struct Row {
        QStringList cells;
        QString tip;
        bool bold = false;
        bool muted = false;
        QIcon icon;
        std::string path; // with `line`, where a click on it leads
        int line = 0;
    };

    Id add(Id parent, Row row);
    [[nodiscard]] std::size_t size() const { return nodes_.size() - 1; }

private:
    friend class TreeModel;
    struct Node {
        Row row;
        Id parent = root;
        int position = 0;
        std::vector<Id> children;
    };

    std::vector<Node> nodes_{1};
};

class TreeModel : public QAbstractItemModel {
public:
    explicit TreeModel(QStringList headers) : headers_(std::move(headers)) {}

    void setRows(TreeRows rows);
    // Nothing unless the row leads to a file.
    [[nodiscard]] std::optional<Place> placeAt(const QModelIndex& index) const;
    // The last row that leads to that file, at that line or above it.
    [[nodiscard]] QModelIndex indexOf(const std::string& path, int line) const;

    [[nodiscard]] QModelIndex index(int row, int column, const QModelIndex& parent) const override;
    [[nodiscard]] QModelIndex parent(const QModelIndex& child) const override;
    [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

protected:
    using RowId = TreeRows::Id;
    using Row = TreeRows::Row;
    static constexpr RowId root = TreeRows::root;

    // Both belong between beginResetModel and endResetModel.
    void clearRows() { rows_ = {}; }
    RowId addRow(RowId parent, Row row) { return rows_.add(parent, std::move(row)); }

private:
    QStringList headers_;
    TreeRows rows_;
};

} // namespace rankdbg::gui
