// One rank's variables as a tree whose parts are filled in as they are asked for. Rows are updated in
// place from stop to stop, so that what is open stays open.
#pragma once

#include "api/answers.hpp"
#include "gui/look/number_text.hpp"

#include <QAbstractItemModel>
#include <memory>

namespace rankdbg::gui {

class VariableModel : public QAbstractItemModel {
    Q_OBJECT
public:
    enum Column { Name, Value, Type, SameOn, ColumnCount };

    struct Row {
        QString name;
        std::string expression; // or a heading's key
        QString value;
        QString type;
        QString sameOn;
        QString others; // each rank's value
        bool expandable = false;
        bool failed = false;
        bool differs = false;
        bool heading = false; // it is no value, but holds some
    };

    struct Context {
        Rank rank;
        RankSet compared; // the ranks that were asked, this one among them
        std::string function;
        int stop = 0; // changes are counted from one of these to the next
    };

    void clear();
    void show(std::vector<Row> rows, const Context& context);
    void setFormat(NumberFormat format);
    // The last column then has the values of the other ranks.
    void listOthers() { listsOthers_ = true; }
    // Sets the parts of a row from `first` on. `rest` is the text of a last row that stands for the others.
    void showParts(const QModelIndex& parent, std::vector<Row> rows, int first, const QString& rest);
    void dropParts(const QModelIndex& parent);
    // The rank runs, so these are its last values.
    void setStale();

    // Those of the variables that the context's rank has.
    static std::vector<Row> rowsOf(const std::vector<Variable>& variables, const Context& context);
    [[nodiscard]] const Row& rowAt(const QModelIndex& index) const { return nodeAt(index)->row; }
    [[nodiscard]] const Context& context() const { return context_; }
    // Without the row that stands for the parts not shown, which has no expression.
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
    struct Node {
        Row row;
        std::optional<QString> before; // at the stop before this one
        int stop = 0;
        int owner = 0; // a value is not compared with that of another rank or function
        Node* parent = nullptr;
        int position = 0;
        std::vector<std::unique_ptr<Node>> children;
    };

    [[nodiscard]] QString textOf(const Row& row, int column) const;
    void setRows(const QModelIndex& parent, std::vector<Row> rows, int first);
    [[nodiscard]] Node* nodeAt(const QModelIndex& index) const;

    std::unique_ptr<Node> root_ = std::make_unique<Node>();
    Context context_;
    int owner_ = 0;
    bool stale_ = false;
    bool listsOthers_ = false;
    NumberFormat format_ = NumberFormat::Shortest;
};

} // namespace rankdbg::gui
