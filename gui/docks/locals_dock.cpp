#include "gui/docks/locals_dock.hpp"

#include "gui/look/icons.hpp"
#include "gui/look/widgets.hpp"
#include "gui/models/locals_model.hpp"
#include "gui/session/wording.hpp"

#include <QAction>
#include <QHeaderView>
#include <QTreeView>

namespace rankdbg::gui {
namespace {

constexpr int page = 100;
constexpr int largestPage = 1000; // that the session gives
constexpr const char* noLocalsHint = "The current rank's variables appear here while it is stopped.";

std::string functionOf(const Result<CodePlace>& frame) {
    return frame ? frame->place.function.value_or("") : "";
}

// Empty if the rank has answered. `own` is null if the request failed as a whole.
template <class T>
QString failureOn(const Result<T>* own, const event::CommandResult& result) {
    return own == nullptr ? failureOf(result) : *own ? QString() : text(own->error().message);
}

// A variable of the same name in another function is another variable.
std::vector<Variable> variablesIn(const reply::Locals& locals, const std::string& function) {
    RankSet elsewhere;
    for (const auto& [ranks, frame] : locals.groups) {
        elsewhere |= functionOf(frame) == function ? RankSet() : ranks;
    }
    auto variables = locals.variables;
    for (auto& variable : variables) {
        removeRanks(variable.groups, elsewhere);
    }
    return variables;
}

// The column only grows, so that it holds still from step to step.
void fitNames(QTreeView& tree) {
    const QAbstractItemView& view = tree; // QTreeView hides sizeHintForColumn
    const int wanted = std::min(view.sizeHintForColumn(LocalsModel::Name) + 4, tree.width() / 3);
    tree.setColumnWidth(LocalsModel::Name, std::max(tree.columnWidth(LocalsModel::Name), wanted));
}

} // namespace

LocalsDock::LocalsDock(Session& session, Inspector& inspector)
    : QDockWidget("Locals"), session_(&session), inspector_(&inspector), model_(new LocalsModel),
      tree_(named(makeTree(model_, noLocalsHint), "locals")) {
    setObjectName("localsDock");
    model_->setParent(this);
    const int digit = fontMetrics().horizontalAdvance('0');
    tree_->header()->setStretchLastSection(false);
    tree_->header()->setSectionResizeMode(LocalsModel::Value, QHeaderView::Stretch);
    tree_->setColumnWidth(LocalsModel::Name, 11 * digit);
    tree_->setColumnWidth(LocalsModel::SameOn, 8 * digit);
    tree_->setTextElideMode(Qt::ElideMiddle); // a number must not lose its exponent
    tree_->setEditTriggers(QAbstractItemView::DoubleClicked);
    fillDock(this, tree_);
    addRowActions();

    connect(tree_, &QTreeView::expanded, this, [this](const QModelIndex& row) { readParts(row, 0, page); });
    connect(tree_, &QTreeView::collapsed, model_, &LocalsModel::dropParts);
    const auto readMore = [this](const QModelIndex& row) {
        if (row.parent().isValid() && model_->expressionAt(row).empty()) {
            readParts(row.parent(), row.row(), page);
        }
    };
    connect(tree_, &QTreeView::clicked, this, readMore);
    connect(tree_, &QTreeView::activated, this, readMore);
    connect(model_, &LocalsModel::assignRequested, this,
            [this](const std::string& expression, const QString& value) {
                assign(expression, value, RankSet(model_->context().rank));
            });
    connect(inspector_, &Inspector::refreshDue, this, &LocalsDock::read);
    connect(session_, &Session::began, this, [this] {
        model_->clear();
        setWindowTitle("Locals");
        setHint(tree_, noLocalsHint);
    });
}

void LocalsDock::addRowActions() {
    const auto add = [this](const QIcon& symbol, const QString& title, const QKeySequence& key, auto act) {
        connect(addLocalAction(tree_, symbol, title, key), &QAction::triggered, this, [this, act] {
            const auto expression = model_->expressionAt(tree_->currentIndex());
            if (session_->debugging() && !expression.empty()) {
                act(expression);
            }
        });
    };
    const auto value = [this] { return tree_->currentIndex().siblingAtColumn(LocalsModel::Value); };
    add(icon(Glyph::Add), "Watch on Every Rank", Qt::Key_Insert,
        [this](const std::string& name) { session_->watch(text(name)); });
    add(icon(Glyph::Heat), "View as Array", {},
        [this](const std::string& name) { Q_EMIT arrayRequested(text(name)); });
    add({}, "Change on This Rank", Qt::Key_F2, [this, value](const std::string& /*name*/) {
        if (value().flags().testFlag(Qt::ItemIsEditable)) {
            tree_->edit(value());
        }
    });
    add({}, "Give the Focus This Value", {}, [this, value](const std::string& name) {
        if (value().flags().testFlag(Qt::ItemIsEditable)) {
            assign(name, value().data(Qt::EditRole).toString(), session_->job().focus);
        }
    });
    add(icon(Glyph::Breakpoint), "Stop When It Changes", {}, [this](const std::string& name) {
        session_->perform({command::Break{.location = name, .kind = BreakpointKind::Watchpoint}});
    });
}

void LocalsDock::read() {
    const auto& job = session_->job();
    if (session_->currentStop() == nullptr) {
        model_->setStale();
        return;
    }
    LocalsModel::Context context{
        .rank = *session_->current(), .compared = session_->inspected(), .stop = job.resumes};
    inspector_->ask(command::Locals{command::Scope::Both}, context.compared, this,
                    [this, context](const event::CommandResult& result, const reply::Locals& locals) mutable {
                        const auto* own = client::valueOf(locals.groups, context.rank);
                        const auto failure = failureOn(own, result);
                        context.function = own != nullptr ? functionOf(*own) : "";
                        model_->show(variablesIn(locals, context.function), context);
                        tree_->setColumnHidden(LocalsModel::SameOn, context.compared.size() < 2);
                        fitNames(*tree_);
                        setHint(tree_, failure.isEmpty() ? "This frame has no variables." : failure);
                        setWindowTitle(QString("Locals of rank %1").arg(context.rank.value) +
                                       (context.function.empty()
                                            ? QString()
                                            : " in " + text(context.function).replace('&', "&&")));
                        readOpenParts({});
                    });
}

void LocalsDock::readOpenParts(const QModelIndex& parent) {
    for (int row = 0; row < model_->rowCount(parent); ++row) {
        if (const auto part = model_->index(row, 0, parent); tree_->isExpanded(part)) {
            readParts(part, 0, std::clamp(model_->partsShown(part), page, largestPage));
        }
    }
}

void LocalsDock::readParts(const QModelIndex& parent, int first, int count) {
    const auto rank = model_->context().rank;
    // Each part costs each rank a round with its GDB, so only a few ranks are compared.
    constexpr int mostCompared = 16;
    const auto& compared = model_->context().compared;
    inspector_->ask(command::Expand{model_->expressionAt(parent), first, count},
                    compared.size() <= mostCompared ? compared : RankSet(rank), this,
                    [this, rank, first, row = QPersistentModelIndex(parent)](
                        const event::CommandResult& result, const reply::Parts& parts) {
                        if (!row.isValid() || !tree_->isExpanded(row)) {
                            return;
                        }

                        const auto* own = client::valueOf(parts.groups, rank);
                        auto rest = failureOn(own, result);
                        if (own != nullptr && *own && (*own)->cut.value_or(false)) {
                            const auto total = (*own)->total;
                            rest = total ? QString("Show more of %L1").arg(*total) : "Show more";
                        }
                        model_->showParts(row, parts.variables, first, rest);
                        fitNames(*tree_);
                        if (first == 0) {
                            readOpenParts(row);
                        }
                    });
}

void LocalsDock::assign(const std::string& expression, const QString& value, const RankSet& ranks) {
    if (session_->debugging()) {
        session_->perform({command::Assign{expression + " = " + value.toStdString()}, ranks.toString()});
        inspector_->schedule();
    }
}

} // namespace rankdbg::gui
