#include "gui/docks/locals_dock.hpp"

#include "gui/client/wording.hpp"
#include "gui/look/icons.hpp"
#include "gui/look/widgets.hpp"
#include "gui/models/locals_model.hpp"

#include <QAction>
#include <QHeaderView>
#include <QTreeView>

namespace rankdbg::gui {
namespace {

constexpr int page = 100;
constexpr int largestPage = 1000; // that the session gives
constexpr const char* noLocalsHint = "The current rank's variables appear here while it is stopped.";

// A variable of the same name in another function is another variable.
std::vector<Variable> variablesIn(const event::CommandResult& result, const std::string& function) {
    RankSet elsewhere;
    for (const auto& [ranks, frame] : result.groups.value_or(Answers())) {
        elsewhere |= frame.place.function.value_or("") == function ? RankSet() : ranks;
    }
    auto variables = result.variables.value_or(std::vector<Variable>());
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
    connect(inspector_, &Inspector::settled, this, &LocalsDock::read);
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
            assign(name, value().data(Qt::EditRole).toString(), session_->picture().focus);
        }
    });
    add(icon(Glyph::Breakpoint), "Stop When It Changes", {}, [this](const std::string& name) {
        session_->perform({command::Break{.location = name, .kind = BreakpointKind::Watchpoint}});
    });
}

void LocalsDock::read() {
    const auto& picture = session_->picture();
    if (picture.currentStop() == nullptr) {
        model_->setStale();
        return;
    }
    LocalsModel::Context context{
        .rank = *picture.current, .compared = picture.inspected(), .stop = picture.resumes};
    inspector_->ask(
        {command::Locals{command::Scope::Both}, context.compared.toString()}, this,
        [this, context](const event::CommandResult& result) mutable {
            const auto* own = result.groups ? valueOf(*result.groups, context.rank) : nullptr;
            const auto failure = own != nullptr ? text(own->error.value_or("")) : failureOf(result);
            context.function = own != nullptr ? own->place.function.value_or("") : "";
            model_->show(variablesIn(result, context.function), context);
            tree_->setColumnHidden(LocalsModel::SameOn, context.compared.size() < 2);
            fitNames(*tree_);
            setHint(tree_, failure.isEmpty() ? "This frame has no variables." : failure);
            setWindowTitle(
                QString("Locals of rank %1").arg(context.rank.value) +
                (context.function.empty() ? QString() : " in " + text(context.function).replace('&', "&&")));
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
    const Request request{command::Expand{model_->expressionAt(parent), first, count},
                          (compared.size() <= mostCompared ? compared : RankSet(rank)).toString()};
    inspector_->ask(
        request, this,
        [this, rank, first, row = QPersistentModelIndex(parent)](const event::CommandResult& result) {
            if (!row.isValid() || !tree_->isExpanded(row)) {
                return;
            }
            const auto parts = result.variables.value_or(std::vector<Variable>());
            const auto* own = result.groups ? valueOf(*result.groups, rank) : nullptr;
            auto rest = own != nullptr ? text(own->error.value_or("")) : failureOf(result);
            if (own != nullptr && own->cut.value_or(false)) {
                rest = own->total ? QString("Show more of %L1").arg(*own->total) : "Show more";
            }
            model_->showParts(row, parts, first, rest);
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
