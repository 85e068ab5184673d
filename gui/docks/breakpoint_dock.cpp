#include "gui/docks/breakpoint_dock.hpp"

#include "client/breakpoints.hpp"
#include "gui/look/icons.hpp"
#include "gui/look/widgets.hpp"
#include "gui/models/breakpoint_model.hpp"
#include "gui/source/breakpoint_dialog.hpp"

#include <QAction>
#include <QTableView>

namespace rankdbg::gui {

BreakpointDock::BreakpointDock(Session& session, Inspector& inspector) : QDockWidget("Breakpoints") {
    setObjectName("breakpointDock");
    auto* model = new BreakpointModel;
    model->setParent(this);
    auto* table =
        named(makeTable(model, "Click in the margin of the source to set a breakpoint, or press Ctrl+B."),
              "breakpoints");
    table->resizeColumnsToContents();
    table->setTextElideMode(Qt::ElideMiddle);
    fillDock(this, table);

    auto* add = addLocalAction(table, icon(Glyph::Add), "New…", Qt::Key_Insert);
    connect(add, &QAction::triggered, this,
            [this, &session] { BreakpointDialog::create(this, session, {}); });
    auto* edit = addLocalAction(table, {}, "Edit…", Qt::Key_Return);
    connect(edit, &QAction::triggered, this, [this, model, table, &session] {
        BreakpointDialog::edit(this, session,
                               model->at(table->selectionModel()->selectedRows().front().row()));
    });
    auto* remove = addLocalAction(table, icon(Glyph::Remove), "Delete", QKeySequence::Delete);
    connect(remove, &QAction::triggered, this, [model, table, &session] {
        command::Delete request;
        for (const auto& row : table->selectionModel()->selectedRows()) {
            request.breakpoints.push_back(model->at(row.row()).number);
        }
        session.perform({request});
    });
    auto* removeAll = addLocalAction(table, {}, "Delete All");
    connect(removeAll, &QAction::triggered, this, [&session] { session.perform({command::Delete{}}); });

    const auto enable = [=, &session] {
        const bool chosen = session.debugging() && !table->selectionModel()->selectedRows().isEmpty();
        add->setEnabled(session.controlling());
        edit->setEnabled(chosen);
        remove->setEnabled(chosen);
        removeAll->setEnabled(session.debugging() && model->rowCount({}) > 0);
    };
    const auto show = [=, &session] {
        model->show(session.job());
        const int digit = table->fontMetrics().horizontalAdvance('0');
        for (int column = 0; column < BreakpointModel::Hits; ++column) {
            table->resizeColumnToContents(column);
            table->setColumnWidth(column, std::min(table->columnWidth(column) + digit, 32 * digit));
        }
        enable();
    };
    const auto readHits = [this, model, &session] {
        if (inView(this) && session.controlling() && model->rowCount({}) > 0) {
            session.ask(command::ListBreakpoints{}, "all", this,
                        [model](const auto& /*result*/, const reply::Breakpoints& listed) {
                            model->setHits(listed.breakpoints.value_or(std::vector<BreakpointInfo>()));
                        });
        }
    };
    connect(&inspector, &Inspector::refreshDue, this, readHits);
    connect(this, &QDockWidget::visibilityChanged, this, readHits, Qt::QueuedConnection);
    connect(&session, &Session::began, model, [model] { model->setHits({}); });
    connect(table->selectionModel(), &QItemSelectionModel::selectionChanged, this, enable);
    connect(&session, &Session::progressed, this, enable);
    connect(&session, &Session::breakpointsChanged, this, show);
    connect(&session, &Session::settingsChanged, this, show);
    connect(table, &QTableView::doubleClicked, edit, &QAction::trigger);
    connect(table, &QTableView::clicked, this, [this, model](const QModelIndex& index) {
        if (const auto places = client::placesOf(model->at(index.row())); !places.empty()) {
            Q_EMIT placeChosen(places.front());
        }
    });
    connect(model, &BreakpointModel::enableRequested, this,
            [&session](BreakpointId breakpoint, bool enabled) {
                session.perform({command::Enable{{breakpoint}, enabled}, "all"});
            });
    enable();
}

} // namespace rankdbg::gui
