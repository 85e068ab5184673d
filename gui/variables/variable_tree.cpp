#include "gui/variables/variable_tree.hpp"

#include "gui/look/icons.hpp"
#include "gui/look/widgets.hpp"

#include <QActionGroup>
#include <QEvent>
#include <QHeaderView>
#include <QMenu>
#include <QToolButton>
#include <QTreeView>

namespace rankdbg::gui {

std::vector<Variable> variablesOf(const reply::Locals& locals, VariableModel::Context& context) {
    const auto functionOf = [](const Result<CodePlace>& frame) {
        return frame ? frame->place.function.value_or("") : "";
    };
    const auto* own = client::valueOf(locals.groups, context.rank);
    context.function = own != nullptr ? functionOf(*own) : "";
    RankSet elsewhere;
    for (const auto& [ranks, frame] : locals.groups) {
        elsewhere |= functionOf(frame) == context.function ? RankSet() : ranks;
    }
    auto variables = locals.variables;
    for (auto& variable : variables) {
        removeRanks(variable.groups, elsewhere);
    }
    return variables;
}

VariableTree::VariableTree(Session& session, Inspector& inspector, const char* name, const QString& hint)
    : session_(&session), inspector_(&inspector), model_(new VariableModel),
      view_(named(makeTree(model_, hint), name)) {
    setParent(view_);
    model_->setParent(this);
    view_->header()->setStretchLastSection(false);
    view_->setEditTriggers(QAbstractItemView::DoubleClicked);
    view_->viewport()->installEventFilter(this);
    addRowActions();

    connect(view_->header(), &QHeaderView::sectionResized, this,
            [this] { resized_ = resized_ || (!fitting_ && view_->header()->underMouse()); });
    connect(view_, &QTreeView::expanded, this, [this](const QModelIndex& row) { readParts(row, 0, page); });
    connect(view_, &QTreeView::collapsed, model_, &VariableModel::dropParts);
    onChosen(view_, [this](const QModelIndex& row) {
        if (row.parent().isValid() && model_->rowAt(row).expression.empty()) {
            readParts(row.parent(), row.row(), page);
        }
    });
    connect(model_, &VariableModel::assignRequested, this,
            [this](const std::string& expression, const QString& value) {
                assign(expression, value, RankSet(model_->context().rank));
            });
}

void VariableTree::addRowActions() {
    const auto add = [this](const QIcon& symbol, const QString& title, const QKeySequence& key, auto act) {
        connect(addLocalAction(view_, symbol, title, key), &QAction::triggered, this, [this, act] {
            if (const auto& row = model_->rowAt(view_->currentIndex());
                session_->takesWatches() && !row.expression.empty() && !row.heading) {
                act(std::string(row.expression));
            }
        });
    };
    const auto value = [this] { return view_->currentIndex().siblingAtColumn(VariableModel::Value); };
    add(icon(Glyph::Add), "Watch on Every Rank", Qt::Key_Insert,
        [this](const std::string& name) { session_->watch(text(name)); });
    add(icon(Glyph::Heat), "View as Array", {},
        [this](const std::string& name) { Q_EMIT arrayRequested(text(name), false); });
    add({}, "View It Beside the Other Arrays", {},
        [this](const std::string& name) { Q_EMIT arrayRequested(text(name), true); });
    add({}, "Change on This Rank", Qt::Key_F2, [this, value](const std::string& /*name*/) {
        if (value().flags().testFlag(Qt::ItemIsEditable)) {
            view_->edit(value());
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

QToolButton* VariableTree::optionsButton() {
    auto* menu = new QMenu(view_);
    auto* formats = new QActionGroup(menu);
    for (const auto& [title, format] : {std::pair{"Shortest Digits", NumberFormat::Shortest},
                                        {"All Digits", NumberFormat::AllDigits},
                                        {"Scientific Reals", NumberFormat::Scientific},
                                        {"Hexadecimal Integers", NumberFormat::Hexadecimal},
                                        {"Binary Integers", NumberFormat::Binary}}) {
        auto* action = formats->addAction(
            menu->addAction(title, this, [this, format = format] { model_->setFormat(format); }));
        action->setCheckable(true);
        action->setChecked(format == NumberFormat::Shortest);
    }
    menu->addSeparator();
    auto* types = menu->addAction("Show Types", this, &VariableTree::setTypesShown);
    types->setCheckable(true);
    types->setChecked(!view_->isColumnHidden(VariableModel::Type));
    auto* button = menuButton({}, "Format", menu);
    button->setObjectName(view_->objectName() + "Format");
    return button;
}

void VariableTree::setTypesShown(bool shown) {
    view_->setColumnHidden(VariableModel::Type, !shown);
    resized_ = false;
    fitColumns();
}

VariableModel::Context VariableTree::context() const {
    return {.rank = session_->current().value_or(Rank{}),
            .compared = session_->inspected(),
            .stop = session_->job().resumes};
}

RankSet VariableTree::comparedInParts() const {
    constexpr int mostCompared = 16;
    const auto& context = model_->context();
    return context.compared.size() <= mostCompared ? context.compared : RankSet(context.rank);
}

void VariableTree::show(std::vector<VariableModel::Row> rows, const VariableModel::Context& context) {
    model_->show(std::move(rows), context);
    view_->setColumnHidden(VariableModel::SameOn, context.compared.size() < 2);
    fitColumns();
    readOpenParts({});
}

void VariableTree::showParts(const QModelIndex& parent, std::vector<VariableModel::Row> rows, int first,
                             const QString& rest) {
    model_->showParts(parent, std::move(rows), first, rest);
    fitColumns();
    if (first == 0) {
        readOpenParts(parent);
    }
}

bool VariableTree::eventFilter(QObject* /*watched*/, QEvent* happened) {
    if (happened->type() == QEvent::Resize) {
        fitColumns();
    }
    return false;
}

// The value gets what the others leave, and none of them more than its share.
void VariableTree::fitColumns() {
    if (resized_ || std::exchange(fitting_, true)) {
        return;
    }
    const QAbstractItemView* view = view_; // QTreeView hides sizeHintForColumn
    const int width = view_->viewport()->width();
    const bool typed = !view_->isColumnHidden(VariableModel::Type);
    int rest = width;
    for (const auto& [column, percent] : {std::pair{VariableModel::Name, typed ? 34 : 40},
                                          {VariableModel::Type, 23},
                                          {VariableModel::SameOn, typed ? 19 : 36}}) {
        if (!view_->isColumnHidden(column)) {
            const int wanted =
                std::max(view->sizeHintForColumn(column) + 4,
                         view_->isHeaderHidden() ? 0 : view_->header()->sectionSizeHint(column));
            view_->setColumnWidth(column, std::min(wanted, width * percent / 100));
            rest -= view_->columnWidth(column);
        }
    }
    view_->setColumnWidth(VariableModel::Value, rest);
    fitting_ = false;
}

void VariableTree::readOpenParts(const QModelIndex& parent) {
    constexpr int largestPage = 1000; // that the session gives
    for (int row = 0; row < model_->rowCount(parent); ++row) {
        if (const auto part = model_->index(row, 0, parent); view_->isExpanded(part)) {
            readParts(part, 0, std::clamp(asked_[model_->rowAt(part).expression], page, largestPage));
        }
    }
}

void VariableTree::readParts(const QModelIndex& parent, int first, int count) {
    asked_[model_->rowAt(parent).expression] = first + count;
    if (model_->rowAt(parent).heading) {
        Q_EMIT headingOpened(parent, first, count);
        return;
    }
    const auto context = model_->context();
    inspector_->ask(
        command::Expand{model_->rowAt(parent).expression, first, count, true}, comparedInParts(), this,
        [this, context, first, row = QPersistentModelIndex(parent)](const event::CommandResult& result,
                                                                    const reply::Parts& parts) {
            if (!row.isValid() || !view_->isExpanded(row)) {
                return;
            }
            auto rest = failureOn(context.rank, parts.groups, result);
            if (const auto* own = client::valueOf(parts.groups, context.rank);
                own != nullptr && *own && (*own)->cut.value_or(false)) {
                rest = (*own)->total ? QString("Show more of %L1").arg(*(*own)->total) : "Show more";
            }
            showParts(row, VariableModel::rowsOf(parts.variables, context), first, rest);
        });
}

void VariableTree::assign(const std::string& expression, const QString& value, const RankSet& ranks) {
    if (session_->debugging()) {
        session_->perform({command::Assign{expression + " = " + value.toStdString()}, ranks.toString()});
        inspector_->schedule();
    }
}

} // namespace rankdbg::gui
