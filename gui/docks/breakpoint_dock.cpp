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
    fillDock(this, table);

    // Qt makes a row current, but does not select it, as the table gets the keyboard.
    const auto chosenRows = [table] {
        const auto rows = table->selectionModel()->selectedRows();
        return rows.isEmpty() && table->currentIndex().isValid() ? QModelIndexList{table->currentIndex()}
                                                                 : rows;
    };
    auto* add = addLocalAction(table, icon(Glyph::Add), "New…", Qt::Key_Insert);
    connect(add, &QAction::triggered, this,
            [this, &session] { BreakpointDialog::create(this, session, {}); });
    auto* edit = addLocalAction(table, {}, "Edit…", Qt::Key_Return);
    connect(edit, &QAction::triggered, this, [this, model, chosenRows, &session] {
        BreakpointDialog::edit(this, session, model->at(chosenRows().front().row()));
    });
    auto* remove = addLocalAction(table, icon(Glyph::Remove), "Delete", QKeySequence::Delete);
    connect(remove, &QAction::triggered, this, [model, chosenRows, &session] {
        command::Delete request;
        for (const auto& row : chosenRows()) {
            request.breakpoints.push_back(model->at(row.row()).number);
        }
        session.perform({request});
    });
    auto* removeAll = addLocalAction(table, {}, "Delete All");
    connect(removeAll, &QAction::triggered, this, [&session] { session.perform({command::Delete{}}); });

    const auto enable = [=, &session] {
        const bool chosen = session.takesBreakpoints() && !chosenRows().isEmpty();
        add->setEnabled(session.takesBreakpoints());
        edit->setEnabled(chosen);
        remove->setEnabled(chosen);
        removeAll->setEnabled(session.takesBreakpoints() && model->rowCount({}) > 0);
    };
    const auto show = [=, &session] {
        const int row = table->currentIndex().row();
        model->show(session.job());
        if (table->hasFocus() && !table->currentIndex().isValid()) { // so that Del can be pressed again
            table->selectRow(std::clamp(row, 0, std::max(model->rowCount({}) - 1, 0)));
        }
        const int digit = table->fontMetrics().horizontalAdvance('0');
        for (int column = 0; column < BreakpointModel::Hits; ++column) {
            table->resizeColumnToContents(column);
            table->setColumnWidth(column, std::min(table->columnWidth(column) + digit, 32 * digit));
        }
        enable();
    };
    const auto readHits = [this, model, &session] {
        if (inView(this) && session.controlling() && !session.plan() && model->rowCount({}) > 0) {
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
    connect(table->selectionModel(), &QItemSelectionModel::currentChanged, this, enable);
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
