#include "gui/variables/locals_dock.hpp"

#include "gui/look/widgets.hpp"

#include <QLineEdit>
#include <QToolButton>
#include <QTreeView>

namespace rankdbg::gui {
namespace {

constexpr const char* noLocalsHint = "The current rank's variables appear here while it is stopped.";

} // namespace

LocalsDock::LocalsDock(Session& session, Inspector& inspector)
    : QDockWidget("Locals"), session_(&session), inspector_(&inspector),
      tree_(new VariableTree(session, inspector, "locals", noLocalsHint)),
      filter_(named(filterField("Filter", tree_->view()), "localsFilter")) {
    setObjectName("localsDock");
    fillDock(this, tree_->view(), {filter_, tree_->optionsButton()});
    widget()->setFocusProxy(tree_->view());

    connect(filter_, &QLineEdit::textChanged, this, &LocalsDock::narrow);
    connect(inspector_, &Inspector::refreshDue, this, &LocalsDock::read);
    connect(session_, &Session::began, this, [this] {
        tree_->model().clear();
        setWindowTitle("Locals");
        filter_->setPlaceholderText("Filter");
        setHint(tree_->view(), noLocalsHint);
    });
}

void LocalsDock::read() {
    if (session_->currentStop() == nullptr) {
        tree_->model().setStale();
        return;
    }
    auto context = tree_->context();
    inspector_->ask(command::Locals{command::Scope::Both, true}, context.compared, this,
                    [this, context](const event::CommandResult& result, const reply::Locals& locals) mutable {
                        const auto variables = variablesOf(locals, context);
                        auto rows = VariableModel::rowsOf(variables, context);
                        // The session's order depends on which ranks were asked, and rows must not jump
                        // about. The variables that mpif.h brings into every routine go last.
                        std::ranges::stable_sort(rows, {}, [](const auto& row) {
                            return std::pair{row.name.startsWith("mpi_"), row.name.toLower()};
                        });
                        tree_->show(std::move(rows), context);
                        narrow();
                        const auto failure = failureOn(context.rank, locals.groups, result);
                        setHint(tree_->view(), failure.isEmpty() ? "This frame has no variables." : failure);
                        setWindowTitle(QString("Locals of rank %1").arg(context.rank.value));
                        filter_->setPlaceholderText(
                            context.function.empty()
                                ? "Filter"
                                : "Filter in " + text(context.function).section('(', 0, 0).section("::", -1));
                    });
}

void LocalsDock::narrow() {
    const auto& model = tree_->model();
    const auto wanted = filter_->text().trimmed();
    for (int row = 0; row < model.rowCount({}); ++row) {
        tree_->view()->setRowHidden(
            row, {}, !model.rowAt(model.index(row, 0, {})).name.contains(wanted, Qt::CaseInsensitive));
    }
    setTone(filter_, wanted.isEmpty() ? "" : "narrowed");
}

} // namespace rankdbg::gui
