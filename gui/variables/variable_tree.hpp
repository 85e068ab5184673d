// A tree of the current rank's values, which opens their parts and changes them. Its owner gives the top
// rows.
#pragma once

#include "gui/models/variable_model.hpp"
#include "gui/session/inspector.hpp"
#include "gui/session/wording.hpp"

class QToolButton;
class QTreeView;

namespace rankdbg::gui {

class VariableTree : public QObject {
    Q_OBJECT
public:
    static constexpr int page = 100;

    // The caller places the view, which owns this.
    VariableTree(Session& session, Inspector& inspector, const char* name, const QString& hint);

    [[nodiscard]] QTreeView* view() const { return view_; }
    [[nodiscard]] VariableModel& model() const { return *model_; }
    // For the format of numbers, and the columns.
    [[nodiscard]] QToolButton* optionsButton();
    // The current rank and those that it is compared with. There must be a current rank.
    [[nodiscard]] VariableModel::Context context() const;
    // Each part costs each rank a round with its GDB, so only a few ranks are compared.
    [[nodiscard]] RankSet comparedInParts() const;

    // Also reads the parts that are open again.
    void show(std::vector<VariableModel::Row> rows, const VariableModel::Context& context);
    void showParts(const QModelIndex& parent, std::vector<VariableModel::Row> rows, int first,
                   const QString& rest);
    void setTypesShown(bool shown);
    void assign(const std::string& expression, const QString& value, const RankSet& ranks);

Q_SIGNALS:
    void arrayRequested(const QString& expression, bool beside);
    void headingOpened(const QModelIndex& heading, int first, int count); // answer with showParts

protected:
    bool eventFilter(QObject* watched, QEvent* happened) override;

private:
    void addRowActions();
    void fitColumns();
    void readOpenParts(const QModelIndex& parent);
    void readParts(const QModelIndex& parent, int first, int count);

    Session* session_;
    Inspector* inspector_;
    VariableModel* model_;
    QTreeView* view_;
    std::map<std::string, int> asked_; // how many parts, by expression; a page may still be on its way
    bool resized_ = false;             // by the user, whose widths then stay
    bool fitting_ = false;
};

// Why the rank has no answer. Empty if it has one.
template <class T>
QString failureOn(Rank rank, const Answers<T>& groups, const event::CommandResult& result) {
    const auto* own = client::valueOf(groups, rank);
    return own == nullptr ? failureOf(result) : *own ? QString() : valueText(fail(own->error()));
}

// A variable of the same name in another function is another variable, so its ranks are left out.
std::vector<Variable> variablesOf(const reply::Locals& locals, VariableModel::Context& context);

} // namespace rankdbg::gui
