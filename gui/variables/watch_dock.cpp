#include "gui/variables/watch_dock.hpp"

#include "gui/look/icons.hpp"
#include "gui/look/widgets.hpp"
#include "gui/models/watch_model.hpp"
#include "gui/models/watch_rows.hpp"
#include "gui/variables/watch_table_view.hpp"

#include <QAction>
#include <QHeaderView>
#include <QLineEdit>
#include <QSettings>
#include <QStackedWidget>
#include <QTableView>
#include <QToolButton>
#include <QTreeView>

namespace rankdbg::gui {

WatchDock::WatchDock(Session& session, Inspector& inspector)
    : QDockWidget("Watches"), session_(&session), model_(new WatchModel), table_(makeWatchTable(model_)),
      tree_(new VariableTree(session, inspector, "watchRows",
                             "Each watch shows its value on the current rank, and on the others.")),
      pages_(new QStackedWidget), field_(named(new QLineEdit, "newWatch")),
      merge_(addToggle(table_, icon(Glyph::Merge), "Merge Ranks with Equal Values", "mergeWatches")),
      asRows_(addToggle(table_, icon(Glyph::Rows), "One Row for Each Watch", "watchesAsRows")),
      remove_(addLocalAction(table_, icon(Glyph::Remove), "Remove Watch", QKeySequence::Delete)),
      calls_(addToggle(table_, {}, "Let It Call the Program's Functions", "watchCalls")) {
    setObjectName("watchDock");
    model_->setParent(this);
    tree_->model().listOthers();
    tree_->setTypesShown(false);
    pages_->addWidget(table_);
    pages_->addWidget(tree_->view());
    field_->setPlaceholderText("Watch an expression");
    remove_->setToolTip("Remove the selected watch (Del)");
    addWatchActions();
    connectTable();
    fillDock(this, pages_, {field_, toolButton(remove_), toolButton(merge_), toolButton(asRows_)});

    connect(field_, &QLineEdit::returnPressed, this, &WatchDock::enterWatch);
    connect(field_, &QLineEdit::editingFinished, this, [this] {
        if (std::exchange(edited_, std::nullopt)) {
            field_->clear();
        }
    });
    connect(merge_, &QAction::toggled, this, &WatchDock::showValues);
    connect(asRows_, &QAction::toggled, this, &WatchDock::showValues);
    connect(asRows_, &QAction::triggered, this,
            [](bool asRows) { QSettings().setValue("window/watchRows", asRows); });
    connect(tree_, &VariableTree::arrayRequested, this, &WatchDock::arrayRequested);
    connect(tree_->view()->selectionModel(), &QItemSelectionModel::currentChanged, this, &WatchDock::enable);
    connect(session_, &Session::ready, this, [this] {
        constexpr int mostByRank = 64;
        merge_->setChecked(session_->job().ranks.size() > mostByRank);
    });
    connect(session_, &Session::progressed, this, &WatchDock::enable);
    connect(session_, &Session::watchesChanged, this, &WatchDock::showValues);
    connect(session_, &Session::ranksChanged, this,
            [this] { model_->setStates(session_->job().stopped(), session_->current()); });
    connect(session_, &Session::currentMoved, this, &WatchDock::showCurrent);
    connect(&inspector, &Inspector::refreshDue, this, &WatchDock::showRows);
    asRows_->setChecked(QSettings().value("window/watchRows").toBool());
    enable();
}

void WatchDock::addWatchActions() {
    const auto add = [this](QAction* action, auto act) {
        watchActions_.append(action);
        connect(action, &QAction::triggered, this, [this, act] {
            if (const auto* column = chosen()) {
                act(client::WatchColumn{.number = column->number,
                                        .expression = column->expression,
                                        .request = column->request,
                                        .odd = column->odd});
            }
        });
    };
    add(remove_, [this](const client::WatchColumn& column) {
        session_->perform({command::Undisplay{{column.number}}, "all"});
    });
    add(calls_, [this](client::WatchColumn column) {
        column.request.calls = !column.request.calls;
        session_->execute(Request{column.request, "all"}, this, {});
    });
    add(addLocalAction(table_, {}, "Edit the Expression"), [this](const client::WatchColumn& column) {
        field_->setFocus();
        field_->setText(text(column.request.expression.value_or("")));
        edited_ = {column.number, column.request};
    });
    add(addLocalAction(table_, icon(Glyph::Warning), "Focus the Odd Ranks"),
        [this](const client::WatchColumn& column) {
            if (column.odd.empty()) {
                Q_EMIT session_->notice(Severity::Info,
                                        "No rank stands out in " + text(column.expression) + '.');
            } else {
                session_->setFocus(column.odd);
            }
        });
    add(addLocalAction(table_, {}, "Colour the Ranks by This"),
        [this](const client::WatchColumn& column) { Q_EMIT colorRequested(column.number); });
    add(addLocalAction(table_, icon(Glyph::Plot), "Plot over Time"),
        [this](const client::WatchColumn& column) { Q_EMIT plotRequested(column.number); });
    tree_->view()->addActions(QList{asRows_} + watchActions_);
    add(addLocalAction(table_, icon(Glyph::Heat), "View as Array"),
        [this](const client::WatchColumn& column) {
            Q_EMIT arrayRequested(text(column.request.expression.value_or("")), false);
        });
    connect(addLocalAction(table_, {}, "Focus These Ranks"), &QAction::triggered, this, [this] {
        if (table_->currentIndex().isValid()) {
            session_->setFocus(model_->ranksAt(table_->currentIndex().row()));
        }
    });
}

void WatchDock::connectTable() {
    const auto look = [this](const QModelIndex& cell) {
        if (const auto ranks = model_->ranksAt(cell.row());
            !ranks.contains(session_->current().value_or(Rank{-1}))) {
            session_->setCurrent(ranks.front());
        }
    };
    connect(table_->selectionModel(), &QItemSelectionModel::currentChanged, this,
            [this, look](const QModelIndex& cell) {
                enable();
                // Qt also makes a cell current by itself, as the table gets the keyboard.
                if (cell.isValid() && table_->selectionModel()->hasSelection()) {
                    look(cell);
                }
            });
    connect(table_, &QTableView::clicked, this, look);
    connect(table_, &QTableView::activated, this, [this](const QModelIndex& cell) {
        const auto* column = model_->columnAt(cell.column());
        if (const auto* value = column != nullptr ? column->at(model_->ranksAt(cell.row()).front()) : nullptr;
            value != nullptr && value->expandable) {
            asRows_->setChecked(true);
            tree_->view()->setCurrentIndex(tree_->model().index(cell.column() - 1, 0, {}));
            tree_->view()->expand(tree_->view()->currentIndex());
            tree_->view()->setFocus();
        }
    });
    connect(table_->horizontalHeader(), &QHeaderView::sectionClicked, this, [this](int section) {
        if (const auto* column = model_->columnAt(section); column != nullptr && !column->odd.empty()) {
            session_->setCurrent(column->odd.front());
        }
        table_->setCurrentIndex(model_->index(model_->rowOf(session_->current().value_or(Rank{})), section));
    });
    connect(model_, &WatchModel::assignRequested, tree_, &VariableTree::assign);
}

void WatchDock::enterWatch() {
    const auto typed = field_->text().trimmed();
    field_->clear();
    const auto edited = std::exchange(edited_, std::nullopt);
    if (!edited) {
        session_->watch(typed);
    } else if (auto [number, request] = *edited;
               !typed.isEmpty() && typed.toStdString() != request.expression) {
        request.expression = typed.toStdString();
        session_->perform({request, "all"}, this,
                          [this, number = number](const event::CommandResult& result) {
                              if (result.ok) {
                                  session_->perform({command::Undisplay{{number}}, "all"});
                              }
                          });
    }
}

void WatchDock::showValues() {
    const int columns = model_->columnCount({});
    model_->show(session_->job().ranks, session_->watches(), merge_->isChecked());
    fitWatchColumns(*table_);
    // Without ranks the table has no rows, and a watch no cell to be chosen by.
    const bool unranked = session_->job().ranks.empty() && model_->columnCount({}) > 1;
    pages_->setCurrentIndex(asRows_->isChecked() || unranked ? 1 : 0);
    showRows();
    enable();
    // A new column has its width only once its values have come.
    const int last = model_->columnCount({}) - 1;
    if (revealing_ = last > 0 && (revealing_ || last == columns); revealing_) {
        revealing_ = model_->columnAt(last)->values.empty();
        table_->doItemsLayout();
        table_->scrollTo(model_->index(std::max(table_->rowAt(0), 0), last));
    }
}

void WatchDock::showRows() {
    if (pages_->currentWidget() != tree_->view()) {
        return;
    }
    auto context = tree_->context();
    if (session_->currentStop() == nullptr) {
        tree_->view()->collapseAll();
    }
    tree_->show(watchRows(*session_->watches(), context.rank, session_->job().ranks), context);
    tree_->view()->setColumnHidden(VariableModel::SameOn, session_->job().ranks.size() < 2);
    if (session_->currentStop() == nullptr && !session_->planning()) {
        tree_->model().setStale();
    }
}

void WatchDock::showCurrent() {
    model_->setStates(session_->job().stopped(), session_->current());
    table_->scrollTo(
        model_->index(model_->rowOf(*session_->current()),
                      std::max(table_->currentIndex().column(), std::max(table_->columnAt(0), 0))));
}

void WatchDock::enable() {
    field_->setEnabled(session_->takesWatches());
    merge_->setEnabled(!asRows_->isChecked());
    for (auto* action : std::as_const(watchActions_)) {
        action->setEnabled(session_->takesWatches() && chosen() != nullptr);
    }
    calls_->setChecked(chosen() != nullptr && chosen()->request.calls);
}

const client::WatchColumn* WatchDock::chosen() const {
    if (pages_->currentWidget() == table_) {
        return model_->columnAt(table_->currentIndex().column());
    }
    const auto row = tree_->view()->currentIndex();
    return row.parent().isValid() ? nullptr : model_->columnAt(row.row() + 1);
}

} // namespace rankdbg::gui
