#include "gui/docks/watch_dock.hpp"

#include "gui/look/icons.hpp"
#include "gui/look/widgets.hpp"

#include <QAction>
#include <QHeaderView>
#include <QLineEdit>
#include <QTableView>
#include <QToolButton>

namespace rankdbg::gui {

WatchDock::WatchDock(Session& session)
    : QDockWidget("Watches"), session_(&session), model_(new WatchModel),
      table_(named(makeTable(model_, "Each watch shows its value on every rank."), "watches")),
      field_(named(new QLineEdit, "newWatch")), add_(new QAction(icon(Glyph::Add), "Add Watch", this)),
      remove_(addLocalAction(table_, icon(Glyph::Remove), "Remove Watch", QKeySequence::Delete)) {
    setObjectName("watchDock");
    model_->setParent(this);
    table_->setSelectionBehavior(QAbstractItemView::SelectItems);
    table_->horizontalHeader()->setStretchLastSection(false);
    table_->horizontalHeader()->setDefaultSectionSize(6 * fontMetrics().horizontalAdvance('0'));
    table_->setTextElideMode(Qt::ElideMiddle); // a number must not lose its exponent
    field_->setPlaceholderText("Watch an expression");
    remove_->setToolTip("Remove the selected watch (Del)");
    fillDock(this, table_, {field_, toolButton(add_), toolButton(remove_)});

    connect(field_, &QLineEdit::returnPressed, add_, &QAction::trigger);
    connect(add_, &QAction::triggered, this, [this] {
        session_->perform({command::Display{field_->text().trimmed().toStdString()}, "all"});
        field_->clear();
    });
    connect(remove_, &QAction::triggered, this, [this] {
        if (const auto watch = removable()) {
            session_->perform({command::Undisplay{{*watch}}});
        }
    });
    connect(field_, &QLineEdit::textChanged, this, &WatchDock::enable);
    connect(table_->selectionModel(), &QItemSelectionModel::currentChanged, this, &WatchDock::enable);
    connect(session_, &Session::progressed, this, &WatchDock::enable);
    connect(session_, &Session::received, this, &WatchDock::receive);
    connect(session_, &Session::ranksChanged, this, [this] {
        const auto& picture = session_->picture();
        if (picture.ranks != model_->rows().ranks()) {
            model_->reset(picture.ranks);
        }
        model_->setStopped(picture.inState(RankState::Stopped));
    });
    connect(session_, &Session::currentMoved, this, [this] {
        const int row = model_->rows().rowOf(*session_->picture().current);
        table_->scrollTo(model_->index(row, table_->columnAt(0)));
    });
    enable();
}

void WatchDock::receive(const Event& event) {
    if (const auto* watch = std::get_if<event::Watch>(&event)) {
        model_->update(*watch);
        fitColumns();
    } else if (const auto* settings = std::get_if<event::Settings>(&event)) {
        model_->keepOnly(settings->watches);
        enable();
    }
}

void WatchDock::fitColumns() {
    const int digit = fontMetrics().horizontalAdvance('0');
    auto* header = table_->horizontalHeader();
    const QAbstractItemView* view = table_; // QTableView hides sizeHintForColumn
    for (int column = 0; column < header->count(); ++column) {
        const int wanted = std::max(view->sizeHintForColumn(column), header->sectionSizeHint(column)) + digit;
        // Columns only grow, so that the table holds still from step to step and keeps the user's widths.
        header->resizeSection(column, std::max(header->sectionSize(column), std::min(wanted, 25 * digit)));
    }
}

void WatchDock::enable() {
    field_->setEnabled(session_->debugging());
    add_->setEnabled(session_->debugging() && !field_->text().trimmed().isEmpty());
    remove_->setEnabled(session_->debugging() && removable());
}

std::optional<WatchId> WatchDock::removable() const {
    const auto current = table_->currentIndex();
    if (!current.isValid() || model_->watchAt(current.column()) == WatchModel::rankWatch) {
        return std::nullopt;
    }
    return model_->watchAt(current.column());
}

} // namespace rankdbg::gui
