// One rank's variables as a tree whose parts are filled in as they are asked for. Rows are updated in
// place from stop to stop, so that what is open stays open.
#pragma once

#include "api/answers.hpp"

#include <QAbstractItemModel>
#include <memory>

namespace rankdbg::gui {

class LocalsModel : public QAbstractItemModel {
    Q_OBJECT
public:
    enum Column { Name, Value, SameOn, ColumnCount };

    struct Context {
        Rank rank;
        RankSet compared; // the ranks that were asked, this one among them
        std::string function;
        int stop = 0; // changes are counted from one of these to the next
    };

    void clear();
    void show(const std::vector<Variable>& variables, const Context& context);
    // Sets the parts of a row from `first` on. `rest` is the text of a last row that stands for the others.
    void showParts(const QModelIndex& parent, const std::vector<Variable>& parts, int first,
                   const QString& rest);
    void dropParts(const QModelIndex& parent);
    // The rank runs, so these are its last values.
    void setStale();

    [[nodiscard]] const Context& context() const { return context_; }
    // Empty for the row that stands for the parts not shown.
    [[nodiscard]] std::string expressionAt(const QModelIndex& index) const;
    // Without that row.
    [[nodiscard]] int partsShown(const QModelIndex& parent) const;

    [[nodiscard]] QModelIndex index(int row, int column, const QModelIndex& parent) const override;
    [[nodiscard]] QModelIndex parent(const QModelIndex& child) const override;
    [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override;
    [[nodiscard]] bool hasChildren(const QModelIndex& parent) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    [[nodiscard]] Qt::ItemFlags flags(const QModelIndex& index) const override;
    // Only asks for the change: the next `show` has it.
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

Q_SIGNALS:
    void assignRequested(const std::string& expression, const QString& value);

private:
    struct Row {
        QString name;
        std::string expression;
        QString value;
        QString sameOn;
        QString others;
        bool expandable = false;
        bool failed = false;
        bool differs = false;
    };
    struct Node {
        Row row;
        std::optional<QString> before; // at the stop before this one
        int stop = 0;
        int owner = 0; // a value is not compared with that of another rank or function
        Node* parent = nullptr;
        int position = 0;
        std::vector<std::unique_ptr<Node>> children;
    };

    [[nodiscard]] std::vector<Row> rowsOf(const std::vector<Variable>& variables) const;
    void setRows(const QModelIndex& parent, std::vector<Row> rows, int first);
    [[nodiscard]] Node* nodeAt(const QModelIndex& index) const;

    std::unique_ptr<Node> root_ = std::make_unique<Node>();
    Context context_;
    int owner_ = 0;
    bool stale_ = false;
};

} // namespace rankdbg::gui
