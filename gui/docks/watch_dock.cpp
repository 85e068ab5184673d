#include "gui/docks/watch_dock.hpp"

#include "gui/look/colors.hpp"
#include "gui/look/icons.hpp"
#include "gui/look/widgets.hpp"
#include "gui/models/watch_model.hpp"

#include <QAction>
#include <QHeaderView>
#include <QLineEdit>
#include <QPainter>
#include <QTableView>
#include <QToolButton>

namespace rankdbg::gui {
namespace {

class SparklineHeader : public QHeaderView {
public:
    explicit SparklineHeader(const WatchModel* watches) : QHeaderView(Qt::Horizontal), watches_(watches) {
        setSectionsClickable(true);
        setDefaultAlignment(Qt::AlignLeft | Qt::AlignTop);
        setTextElideMode(Qt::ElideRight);
        setResizeContentsPrecision(40);
    }

protected:
    [[nodiscard]] QSize sectionSizeFromContents(int section) const override {
        return QHeaderView::sectionSizeFromContents(section) +
               QSize(0, watches_->columnCount({}) > 1 ? lineHeight + 3 : 0);
    }

    void paintSection(QPainter* painter, const QRect& area, int section) const override {
        painter->save();
        QHeaderView::paintSection(painter, area, section);
        painter->restore();
        const auto* column = watches_->columnAt(section);
        if (column == nullptr || column->bars.empty()) {
            return;
        }
        const auto& bars = column->bars;
        const double pitch = std::min((area.width() - 9.0) / static_cast<double>(bars.size()), 9.0);
        const double base = area.bottom() - 2;
        for (const bool odd : {false, true}) { // the odd ones last, so that no neighbour covers them
            for (std::size_t at = 0; at < bars.size(); ++at) {
                if (!bars[at].known || bars[at].odd != odd) {
                    continue;
                }
                const double tall = 2 + bars[at].height * (lineHeight - 6);
                const QRectF bar(area.left() + 4 + pitch * static_cast<double>(at), base - tall,
                                 std::max(pitch > 3 ? pitch - 1 : pitch, odd ? 2.0 : 1.0), tall);
                painter->fillRect(bar, odd ? color::danger : color::accent);
                if (odd) { // a mark above it, for those who do not see the red
                    painter->fillRect(QRectF(bar.left(), base - lineHeight, bar.width(), 2), color::danger);
                }
            }
        }
    }

private:
    static constexpr int lineHeight = 18;
    const WatchModel* watches_;
};

} // namespace

WatchDock::WatchDock(Session& session)
    : QDockWidget("Watches"), session_(&session), model_(new WatchModel),
      table_(named(makeTable(model_, "Each watch shows its value on every rank."), "watches")),
      field_(named(new QLineEdit, "newWatch")),
      merge_(addToggle(table_, icon(Glyph::Merge), "Merge Ranks with Equal Values", "mergeWatches")),
      remove_(addLocalAction(table_, icon(Glyph::Remove), "Remove Watch", QKeySequence::Delete)) {
    setObjectName("watchDock");
    model_->setParent(this);
    table_->setHorizontalHeader(new SparklineHeader(model_));
    table_->setSelectionBehavior(QAbstractItemView::SelectItems);
    table_->setSelectionMode(QAbstractItemView::ContiguousSelection);
    table_->verticalHeader()->setResizeContentsPrecision(40);
    table_->horizontalHeader()->setDefaultSectionSize(6 * fontMetrics().horizontalAdvance('0'));
    table_->setTextElideMode(Qt::ElideMiddle); // a number must not lose its exponent
    field_->setPlaceholderText("Watch an expression");
    remove_->setToolTip("Remove the selected watch (Del)");
    addColumnActions();
    fillDock(this, table_, {field_, toolButton(remove_), toolButton(merge_)});

    connect(field_, &QLineEdit::returnPressed, this, [this] {
        session_->watch(field_->text());
        field_->clear();
    });
    connect(merge_, &QAction::toggled, this, &WatchDock::showValues);
    connect(table_->selectionModel(), &QItemSelectionModel::currentChanged, this,
            [this](const QModelIndex& cell) {
                enable();
                const auto current = session_->current();
                // Qt also makes a cell current by itself, as the table gets the keyboard.
                if (cell.isValid() && table_->selectionModel()->hasSelection() &&
                    !(current && model_->ranksAt(cell.row()).contains(*current))) {
                    session_->setCurrent(model_->ranksAt(cell.row()).front());
                }
            });
    connect(table_, &QTableView::clicked, this, [this](const QModelIndex& cell) {
        if (model_->rowOf(session_->current().value_or(Rank{-1})) != cell.row()) {
            session_->setCurrent(model_->ranksAt(cell.row()).front());
        }
    });
    connect(table_, &QTableView::activated, this,
            [this](const QModelIndex& cell) { session_->setFocus(model_->ranksAt(cell.row())); });
    connect(session_, &Session::ready, this, [this] {
        constexpr int mostByRank = 64;
        merge_->setChecked(session_->job().ranks.size() > mostByRank);
    });
    connect(session_, &Session::progressed, this, &WatchDock::enable);
    connect(session_, &Session::watchesChanged, this, &WatchDock::showValues);
    connect(session_, &Session::ranksChanged, this,
            [this] { model_->setStates(session_->job().stopped(), session_->current()); });
    connect(session_, &Session::currentMoved, this, &WatchDock::showCurrent);
    enable();
}

void WatchDock::addColumnActions() {
    const auto add = [this](QAction* action, auto act) {
        columnActions_.append(action);
        connect(action, &QAction::triggered, this, [this, act] {
            if (const auto* column = chosen()) {
                act(*column);
            }
        });
    };
    add(remove_, [this](const client::WatchColumn& column) {
        session_->perform({command::Undisplay{{column.number}}, "all"});
    });
    add(addLocalAction(table_, icon(Glyph::Warning), "Focus the Odd Ranks"),
        [this](const client::WatchColumn& column) {
            if (column.odd.empty()) {
                Q_EMIT session_->notice(Severity::Info,
                                        "No rank stands out in " + text(column.expression) + '.');
            } else {
                session_->setFocus(column.odd);
            }
        });
    add(addLocalAction(table_, {}, "Colour the Ranks by This"),
        [this](const client::WatchColumn& column) { Q_EMIT colorRequested(column.number); });
    add(addLocalAction(table_, icon(Glyph::Heat), "View as Array"),
        [this](const client::WatchColumn& column) { Q_EMIT arrayRequested(text(column.expression)); });
    // Selecting a column of 100,000 cells helps nobody, so a click on its head goes to the odd one.
    disconnect(table_->horizontalHeader(), SIGNAL(sectionPressed(int)), table_, nullptr);
    disconnect(table_->horizontalHeader(), SIGNAL(sectionEntered(int)), table_, nullptr);
    connect(table_->horizontalHeader(), &QHeaderView::sectionClicked, this, [this](int section) {
        if (const auto* column = model_->columnAt(section); column != nullptr && !column->odd.empty()) {
            session_->setCurrent(column->odd.front());
        }
        table_->setCurrentIndex(model_->index(model_->rowOf(session_->current().value_or(Rank{})), section));
    });
}

void WatchDock::showValues() {
    const int columns = model_->columnCount({});
    model_->show(session_->job().ranks, session_->watches(), merge_->isChecked());
    fitColumns();
    enable();
    if (model_->columnCount({}) == columns + 1) {
        table_->scrollTo(model_->index(std::max(table_->rowAt(0), 0), columns));
    }
}

void WatchDock::showCurrent() {
    const auto& job = session_->job();
    model_->setStates(job.stopped(), session_->current());
    table_->scrollTo(model_->index(model_->rowOf(*session_->current()), std::max(table_->columnAt(0), 0)));
}

void WatchDock::fitColumns() {
    const int digit = fontMetrics().horizontalAdvance('0');
    auto* header = table_->horizontalHeader();
    const QAbstractItemView* view = table_; // QTableView hides sizeHintForColumn
    for (int column = 0; column < header->count(); ++column) {
        const int wanted =
            std::max(view->sizeHintForColumn(column), header->sectionSizeHint(column)) + digit / 2;
        // Columns only grow, so that the table holds still from step to step and keeps the user's widths.
        header->resizeSection(column, std::max(header->sectionSize(column), std::min(wanted, 17 * digit)));
    }
}

void WatchDock::enable() {
    field_->setEnabled(session_->debugging());
    for (auto* action : std::as_const(columnActions_)) {
        action->setEnabled(session_->debugging() && chosen() != nullptr);
    }
}

const client::WatchColumn* WatchDock::chosen() const {
    return model_->columnAt(table_->currentIndex().column());
}

} // namespace rankdbg::gui
