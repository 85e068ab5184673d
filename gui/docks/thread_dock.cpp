#include "gui/docks/thread_dock.hpp"

#include "gui/look/widgets.hpp"
#include "gui/models/thread_model.hpp"

#include <QAction>
#include <QHeaderView>
#include <QTreeView>

namespace rankdbg::gui {

ThreadDock::ThreadDock(Session& session, Inspector& inspector)
    : QDockWidget("Current Rank"), session_(&session), inspector_(&inspector), model_(new ThreadModel),
      tree_(named(makeTree(model_, "The current rank's stack and threads appear here while it is stopped."),
                  "threads")),
      helpers_(addToggle(tree_, {}, "Show the Helper Threads of MPI and Other Libraries", "helperThreads")) {
    setObjectName("threadDock");
    model_->setParent(this);
    tree_->header()->setStretchLastSection(false);
    tree_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    tree_->setColumnWidth(1, 15 * fontMetrics().horizontalAdvance('0'));
    fillDock(this, tree_);

    connect(tree_, &QTreeView::clicked, this, &ThreadDock::choose);
    connect(tree_, &QTreeView::activated, this, &ThreadDock::choose);
    connect(helpers_, &QAction::toggled, this, &ThreadDock::read);
    connect(inspector_, &Inspector::refreshDue, this, &ThreadDock::read);
    connect(this, &QDockWidget::visibilityChanged, this, &ThreadDock::read, Qt::QueuedConnection);
    connect(session_, &Session::began, this, [this] { model_->show({}, {}); });
}

void ThreadDock::read() {
    if (!inView(this) || !session_->debugging()) {
        return;
    }
    if (session_->currentStop() == nullptr) {
        model_->show({}, {});
        return;
    }
    const auto rank = *session_->current();
    // The stacks were asked for first, so they are there by then.
    inspector_->ask(command::ListThreads{helpers_->isChecked()}, RankSet(rank), this,
                    [this, rank](const auto& /*result*/, const reply::Threads& listed) {
                        const auto* own = client::valueOf(listed.groups, rank);
                        const auto* stack = client::valueOf(inspector_->stacks(), rank);
                        const auto before = tree_->currentIndex();
                        const auto [top, row] = std::pair{before.parent().row(), before.row()};
                        model_->show(own != nullptr && *own ? (*own)->threads : std::vector<ThreadGroup>(),
                                     stack != nullptr ? stack->value_or(Backtrace()) : Backtrace());
                        tree_->expandAll();
                        tree_->setCurrentIndex(model_->index(row, 0, model_->index(top, 0, {})));
                    });
}

void ThreadDock::choose(const QModelIndex& row) {
    const auto* found = model_->entryAt(row);
    if (found == nullptr || !session_->debugging() || !session_->current()) {
        return;
    }
    const auto entry = *found;
    const RankSet rank(*session_->current());
    if (entry.thread) {
        session_->perform({command::SelectThread{entry.thread}, rank.toString()});
        inspector_->followSelection();
    } else {
        inspector_->selectFrame(rank, entry.depth);
        Q_EMIT frameChosen(entry.place, rank);
    }
}

} // namespace rankdbg::gui
