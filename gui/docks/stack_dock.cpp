#include "gui/docks/stack_dock.hpp"

#include "gui/look/widgets.hpp"
#include "gui/models/stack_model.hpp"

#include <QAction>
#include <QHeaderView>
#include <QScrollBar>
#include <QTreeView>

namespace rankdbg::gui {

StackDock::StackDock(Session& session, Inspector& inspector) : QDockWidget("Parallel Stacks") {
    setObjectName("stackDock");
    auto* model = new StackModel;
    model->setParent(this);
    auto* tree = named(makeTree(model, "The stacks of all stopped ranks appear here, merged."), "stacks");
    const int digit = fontMetrics().horizontalAdvance('0');
    tree->header()->setStretchLastSection(false);
    tree->header()->setSectionResizeMode(StackModel::Function, QHeaderView::Stretch);
    tree->setColumnWidth(StackModel::Where, 14 * digit);
    tree->header()->setSectionResizeMode(StackModel::Ranks, QHeaderView::ResizeToContents);
    tree->setExpandsOnDoubleClick(false);
    fillDock(this, tree);

    auto* select = addLocalAction(tree, {}, "Select This Frame", Qt::Key_Return);
    connect(select, &QAction::triggered, this, [this, model, tree, &inspector] {
        if (const auto* entry = model->entryAt(tree->currentIndex())) {
            inspector.selectFrame(entry->ranks, entry->depth);
            Q_EMIT frameChosen(entry->frame.place, entry->ranks);
        }
    });
    auto* focus = addLocalAction(tree, {}, "Focus These Ranks", Qt::Key_Space);
    connect(focus, &QAction::triggered, this, [model, tree, &session] {
        if (const auto* entry = model->entryAt(tree->currentIndex())) {
            session.setFocus(entry->ranks);
        }
    });
    connect(tree, &QTreeView::clicked, this, [select, focus](const QModelIndex& cell) {
        (cell.column() == StackModel::Ranks ? focus : select)->trigger();
    });
    connect(tree, &QTreeView::doubleClicked, focus, &QAction::trigger);

    connect(&inspector, &Inspector::stacksChanged, this, [model, tree, &inspector] {
        const int scrolled = tree->verticalScrollBar()->value();
        const auto* current = model->entryAt(tree->currentIndex());
        const auto before = current != nullptr ? std::optional(*current) : std::nullopt;
        model->show(inspector.stacks());
        tree->expandAll();
        tree->verticalScrollBar()->setValue(scrolled);
        // Selecting a frame brings new stacks, and the keyboard must not lose its place over that.
        for (auto row = model->index(0, 0, {}); before && row.isValid(); row = tree->indexBelow(row)) {
            if (const auto* entry = model->entryAt(row); entry != nullptr && *entry == *before) {
                tree->setCurrentIndex(row);
            }
        }
    });
}

} // namespace rankdbg::gui
