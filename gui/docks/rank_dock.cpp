#include "gui/docks/rank_dock.hpp"

#include "gui/client/wording.hpp"
#include "gui/look/widgets.hpp"

#include <QAction>
#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QTableView>
#include <QToolButton>

namespace rankdbg::gui {

RankDock::RankDock(Session& session)
    : QDockWidget("Ranks"), session_(&session), model_(new RankModel),
      table_(named(makeTable(model_, "Ranks appear here once they are attached."), "ranks")),
      field_(named(new QLineEdit, "focus")) {
    setObjectName("rankDock");
    model_->setParent(this);
    const int digit = fontMetrics().horizontalAdvance('0');
    table_->setColumnWidth(RankModel::Number, 6 * digit);
    table_->setColumnWidth(RankModel::State, 12 * digit);
    table_->setColumnWidth(RankModel::Where, 14 * digit);
    table_->setColumnWidth(RankModel::Host, 6 * digit);
    table_->setColumnHidden(RankModel::Host, true);
    table_->setTextElideMode(Qt::ElideMiddle);

    field_->setPlaceholderText("all, or a set such as 0-3,7");
    field_->setToolTip("The ranks that the run controls act on, and whose locals are shown");
    auto* all = named(addLocalAction(table_, {}, "Focus All Ranks"), "focusAll");
    all->setIconText("All");
    auto* labelled = new QWidget;
    auto* row = new QHBoxLayout(labelled);
    row->setContentsMargins(2, 0, 0, 0);
    row->addWidget(new QLabel("Focus"));
    row->addWidget(field_);
    labelled->setFocusProxy(field_);
    fillDock(this, table_, {labelled, toolButton(all)});

    connect(all, &QAction::triggered, this, [this] { requestFocus("all"); });
    connect(field_, &QLineEdit::returnPressed, this, [this] {
        const auto typed = field_->text().trimmed();
        requestFocus(typed.isEmpty() ? "all" : typed.toStdString());
    });
    connect(table_->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] {
        if (!showing_) {
            const auto ranks = model_->ranksOf(table_->selectionModel()->selection());
            requestFocus(ranks.empty() ? "all" : ranks.toString());
        }
    });
    const auto enable = [this, all, labelled] {
        all->setEnabled(session_->debugging());
        labelled->setEnabled(session_->debugging());
    };
    connect(session_, &Session::progressed, this, enable);
    connect(session_, &Session::ranksChanged, this, &RankDock::showRanks);
    connect(session_, &Session::settingsChanged, this, &RankDock::showFocus);
    enable();
}

void RankDock::showRanks() {
    const auto& picture = session_->picture();
    model_->show(picture);
    table_->setColumnHidden(RankModel::Host, picture.hosts.size() < 2);
    setWindowTitle(picture.ranks.empty() ? "Ranks" : "Ranks: " + stateSummary(picture));
}

void RankDock::showFocus() {
    // While the user drags, answers about earlier selections must not undo the newest.
    if (unanswered_ > 0 && session_->debugging()) {
        return;
    }
    unanswered_ = 0;
    const auto& picture = session_->picture();
    const bool all = picture.focus == picture.ranks;
    field_->setText(all && !picture.ranks.empty() ? "all" : text(picture.focus.toString()));
    if (model_->ranksOf(table_->selectionModel()->selection()) != picture.focus) {
        showing_ = true;
        table_->selectionModel()->select(all ? QItemSelection() : model_->selectionOf(picture.focus),
                                         QItemSelectionModel::ClearAndSelect);
        showing_ = false;
    }
}

void RankDock::requestFocus(const std::string& set) {
    if (!session_->debugging()) {
        return;
    }
    ++unanswered_;
    session_->perform({command::Focus{set}}, this, [this](const event::CommandResult& result) {
        --unanswered_;
        if (result.ok) { // a mistyped set stays in the field, to be mended
            showFocus();
        }
    });
}

} // namespace rankdbg::gui
