#include "gui/variables/globals_dock.hpp"

#include "base/text.hpp"
#include "gui/look/widgets.hpp"
#include "gui/session/background.hpp"

#include <QAction>
#include <QLineEdit>
#include <QToolButton>
#include <QTreeView>
#include <span>

namespace rankdbg::gui {
namespace {

constexpr std::size_t mostScopes = 1000;

// A scope whose own name matches keeps all its variables.
std::vector<client::GlobalScope> scopesWith(const std::vector<client::GlobalScope>& all,
                                            const std::string& filter) {
    const auto passes = [wanted = toLower(filter)](const std::string& name) {
        return toLower(name).find(wanted) != std::string::npos;
    };
    std::vector<client::GlobalScope> kept;
    for (const auto& scope : all) {
        client::GlobalScope part{scope.name, scope.isModule};
        std::ranges::copy_if(scope.variables, std::back_inserter(part.variables),
                             [&, whole = passes(scope.name)](const SourceSymbol& symbol) {
                                 return whole || passes(symbol.name);
                             });
        if (!part.variables.empty()) {
            kept.push_back(std::move(part));
        }
    }
    return kept;
}

} // namespace

GlobalsDock::GlobalsDock(Session& session, Inspector& inspector)
    : QDockWidget("Globals"), session_(&session), inspector_(&inspector),
      tree_(new VariableTree(session, inspector, "globals",
                             "The variables of modules, and other global ones, appear here.")),
      filter_(named(filterField("Filter modules and variables", tree_->view()), "globalsFilter")) {
    setObjectName("globalsDock");
    tree_->setTypesShown(false); // the names are long here, and need the room
    fillDock(this, tree_->view(), {filter_, tree_->optionsButton()});

    connect(addLocalAction(tree_->view(), {}, "Go to Its Declaration"), &QAction::triggered, this,
            &GlobalsDock::goToDeclaration);
    connect(filter_, &QLineEdit::textChanged, this, &GlobalsDock::narrow);
    connect(tree_, &VariableTree::headingOpened, this, &GlobalsDock::readValues);
    connect(inspector_, &Inspector::refreshDue, this, &GlobalsDock::readNames);
    connect(this, &QDockWidget::visibilityChanged, this, &GlobalsDock::readNames, Qt::QueuedConnection);
    connect(session_, &Session::began, this, [this] { tree_->model().clear(); });
    connect(&session_->files(), &ProgramFiles::changed, this, [this] {
        stale_ = true;
        readNames();
    });
}

void GlobalsDock::readNames() {
    if (!inView(this)) {
        return;
    }
    if (!std::exchange(stale_, false)) {
        const bool runs = session_->currentStop() == nullptr && session_->job().anyLives();
        runs && tree_->model().rowCount({}) > 0 ? tree_->model().setStale() : showScopes();
        return;
    }
    session_->files().askShared(command::ListGlobals{}, this, [this](const client::SharedResult& result) {
        inBackground(
            this,
            [result] {
                return shareLarge(client::scopesOf(client::replyOf<reply::Symbols>(*result).symbols));
            },
            [this, result](const std::shared_ptr<const Scopes>& scopes) {
                all_ = scopes;
                setHint(tree_->view(), !result->ok     ? failureOf(*result)
                                       : all_->empty() ? "The program has no global variables."
                                                       : "No name passes the filter.");
                narrow();
            });
    });
}

void GlobalsDock::narrow() {
    const auto filter = filter_->text().trimmed().toStdString();
    setTone(filter_, filter.empty() ? "" : "narrowed");
    inBackground(
        this, [all = all_, filter] { return shareLarge(scopesWith(*all, filter)); },
        [this, filter, narrowed = ++narrowed_](const std::shared_ptr<const Scopes>& scopes) {
            constexpr std::size_t mostOpened = 8;
            if (narrowed != narrowed_) {
                return;
            }
            shown_ = scopes;
            showScopes();
            for (int row = 0;
                 row < tree_->model().rowCount({}) && shown_->size() <= (filter.empty() ? 1 : mostOpened);
                 ++row) {
                tree_->view()->expand(tree_->model().index(row, 0, {}));
            }
        });
}

void GlobalsDock::showScopes() {
    std::vector<VariableModel::Row> rows;
    for (const auto& scope : std::span(*shown_).first(std::min(shown_->size(), mostScopes))) {
        rows.push_back(
            {.name = text(scope.name), .expression = scope.name, .expandable = true, .heading = true});
    }
    if (shown_->size() > mostScopes) {
        rows.push_back(
            {.name = QString("%L1 more: use the filter").arg(shown_->size() - mostScopes), .heading = true});
    }
    tree_->show(std::move(rows), tree_->context());
    for (int row = 0; row < tree_->model().rowCount({}); ++row) {
        tree_->view()->setFirstColumnSpanned(row, {}, true);
    }
}

void GlobalsDock::readValues(const QModelIndex& heading, int first, int count) {
    const auto& all = shown_->at(static_cast<std::size_t>(heading.row())).variables;
    const auto end = std::min<std::ptrdiff_t>(first + count, std::ssize(all));
    const auto rest = end < std::ssize(all) ? QString("Show more of %L1").arg(all.size()) : QString();
    command::Inspect wanted;
    std::vector<VariableModel::Row> rows;
    for (std::ptrdiff_t at = first; at < end; ++at) {
        wanted.expressions.push_back(all[at].expression.value_or(""));
        rows.push_back({.name = text(all[at].name), .expression = wanted.expressions.back(), .failed = true});
    }
    if (session_->currentStop() == nullptr || !session_->debugging()) {
        tree_->showParts(heading, rows, first, rest);
        return;
    }
    inspector_->ask(
        wanted, tree_->comparedInParts(), this,
        [=, this, context = tree_->model().context(), parent = QPersistentModelIndex(heading),
         scopes = shown_](const event::CommandResult& result, const reply::Locals& values) mutable {
            if (!parent.isValid() || !tree_->view()->isExpanded(parent) || scopes != shown_) {
                return;
            }
            const auto read = VariableModel::rowsOf(values.variables, context);
            for (auto& row : rows) {
                const auto found = std::ranges::find(read, row.expression, &VariableModel::Row::expression);
                const auto name = row.name;
                row.value = failureOn(context.rank, values.groups, result);
                row = found != read.end() ? *found : row;
                row.name = name;
            }
            tree_->showParts(parent, rows, first, rest);
        });
}

void GlobalsDock::goToDeclaration() {
    auto row = tree_->view()->currentIndex();
    while (row.parent().parent().isValid()) {
        row = row.parent();
    }
    if (row.parent().isValid()) {
        const auto& variables = shown_->at(static_cast<std::size_t>(row.parent().row())).variables;
        const auto& symbol =
            variables.at(std::min(static_cast<std::size_t>(row.row()), variables.size() - 1));
        Q_EMIT placeChosen({.line = symbol.line, .path = symbol.path});
    }
}

} // namespace rankdbg::gui
