#include "gui/docks/locals_dock.hpp"

#include "gui/look/icons.hpp"
#include "gui/look/widgets.hpp"
#include "gui/models/locals_model.hpp"

#include <QAction>
#include <QHeaderView>
#include <QScrollBar>
#include <QTreeView>

namespace rankdbg::gui {

LocalsDock::LocalsDock(Session& session, Inspector& inspector) : QDockWidget("Locals") {
    setObjectName("localsDock");
    auto* model = new LocalsModel;
    model->setParent(this);
    auto* tree = named(makeTree(model, "The variables of the stopped ranks in focus appear here."), "locals");
    const int digit = fontMetrics().horizontalAdvance('0');
    tree->header()->setStretchLastSection(false);
    tree->header()->setSectionResizeMode(LocalsModel::Value, QHeaderView::Stretch);
    tree->setColumnWidth(LocalsModel::Name, 11 * digit);
    tree->setTextElideMode(Qt::ElideMiddle); // a number must not lose its exponent
    tree->setColumnWidth(LocalsModel::Ranks, 7 * digit);
    fillDock(this, tree);

    auto* watch = addLocalAction(tree, icon(Glyph::Add), "Watch This Variable");
    connect(watch, &QAction::triggered, this, [tree, &session] {
        const auto current = tree->currentIndex();
        const auto variable = current.parent().isValid() ? current.parent() : current;
        const auto name = variable.siblingAtColumn(LocalsModel::Name).data().toString();
        if (session.debugging() && !name.isEmpty()) {
            session.perform({command::Display{name.toStdString()}, "all"});
        }
    });
    connect(tree, &QTreeView::expanded, this,
            [this](const QModelIndex& row) { expanded_.insert(row.data().toString()); });
    connect(tree, &QTreeView::collapsed, this,
            [this](const QModelIndex& row) { expanded_.remove(row.data().toString()); });
    connect(&inspector, &Inspector::localsChanged, this,
            [this, model, tree](const std::vector<Variable>& variables) {
                const int scrolled = tree->verticalScrollBar()->value();
                model->show(variables);
                for (int row = 0; row < model->rowCount({}); ++row) {
                    const auto index = model->index(row, LocalsModel::Name, {});
                    if (expanded_.contains(index.data().toString())) {
                        tree->expand(index);
                    }
                }
                tree->doItemsLayout();
                tree->verticalScrollBar()->setValue(scrolled);
            });
}

} // namespace rankdbg::gui
