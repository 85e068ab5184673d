#include "gui/variables/watch_table_view.hpp"

#include "gui/look/colors.hpp"
#include "gui/look/number_text.hpp"
#include "gui/look/widgets.hpp"
#include "gui/models/watch_model.hpp"

#include <QEvent>
#include <QHeaderView>
#include <QPainter>
#include <QScrollBar>
#include <QTableView>

namespace rankdbg::gui {
namespace {

class SparklineHeader : public QHeaderView {
public:
    explicit SparklineHeader(const WatchModel* watches) : QHeaderView(Qt::Horizontal), watches_(watches) {
        setSectionsClickable(true);
        setDefaultAlignment(Qt::AlignLeft | Qt::AlignTop);
        setResizeContentsPrecision(40);
    }

protected:
    [[nodiscard]] QSize sectionSizeFromContents(int section) const override {
        return QHeaderView::sectionSizeFromContents(section) +
               QSize(0, watches_->columnCount({}) > 1 ? lineHeight + 3 : 0);
    }

    void initStyleOptionForIndex(QStyleOptionHeader* option, int section) const override {
        QHeaderView::initStyleOptionForIndex(option, section);
        const int room = sectionSize(section) - fontMetrics().horizontalAdvance('0');
        option->text = fitted(
            option->text, [&](const QString& text) { return fontMetrics().horizontalAdvance(text) <= room; });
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

// A second view of the first column, which lies over the table while that is scrolled sideways.
class FrozenColumn : public QObject {
public:
    FrozenColumn(QTableView* table, WatchModel* model)
        : QObject(table), table_(table), frozen_(named(makeTable(model, {}), "frozenRanks")) {
        frozen_->setParent(table);
        frozen_->setHorizontalHeader(new SparklineHeader(model));
        frozen_->setSelectionMode(QAbstractItemView::NoSelection);
        frozen_->setEditTriggers(QAbstractItemView::NoEditTriggers);
        frozen_->setFocusPolicy(Qt::NoFocus);
        frozen_->setAutoScroll(false);
        frozen_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        frozen_->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        frozen_->hide();
        table->viewport()->installEventFilter(this);

        connect(frozen_, &QTableView::clicked, table, &QTableView::clicked);
        connect(frozen_->verticalScrollBar(), &QScrollBar::actionTriggered, this, [this] {
            table_->verticalScrollBar()->setValue(frozen_->verticalScrollBar()->sliderPosition());
        });
        connect(table->verticalScrollBar(), &QScrollBar::valueChanged, this, &FrozenColumn::place);
        connect(table->horizontalScrollBar(), &QScrollBar::valueChanged, this, &FrozenColumn::place);
        connect(table->horizontalHeader(), &QHeaderView::sectionResized, this, &FrozenColumn::place);
        connect(model, &QAbstractItemModel::modelReset, this, &FrozenColumn::place, Qt::QueuedConnection);
        connect(
            table->selectionModel(), &QItemSelectionModel::currentChanged, this,
            [this](const QModelIndex& cell) {
                auto* bar = table_->horizontalScrollBar();
                const int covered =
                    cell.column() > 0 ? table_->columnWidth(0) - table_->visualRect(cell).left() : 0;
                bar->setValue(bar->value() - std::max(covered, 0));
            },
            Qt::QueuedConnection);
    }

protected:
    bool eventFilter(QObject* /*watched*/, QEvent* happened) override {
        if (happened->type() == QEvent::Resize) {
            place();
        }
        return false;
    }

private:
    void place() {
        frozen_->setVisible(table_->horizontalScrollBar()->value() > 0);
        // It covers the rest of a column that it cuts, since the end of a number reads as another number.
        const int own = table_->columnWidth(0);
        const int cut = std::max(table_->columnAt(own - 1), 0);
        const int end = table_->columnViewportPosition(cut) + table_->columnWidth(cut);
        const int width = end > own && end < table_->viewport()->width() * 2 / 3 ? end : own;
        frozen_->setColumnWidth(0, width);
        frozen_->horizontalHeader()->setFixedHeight(table_->horizontalHeader()->height());
        frozen_->setGeometry(0, 0, width, table_->viewport()->geometry().bottom() + 1);
        frozen_->verticalScrollBar()->setValue(table_->verticalScrollBar()->value());
        frozen_->raise();
    }

    QTableView* table_;
    QTableView* frozen_;
};

} // namespace

QTableView* makeWatchTable(WatchModel* model) {
    auto* table = named(makeTable(model, "Each watch shows its value on every rank."), "watches");
    table->setHorizontalHeader(new SparklineHeader(model));
    table->setSelectionBehavior(QAbstractItemView::SelectItems);
    table->setSelectionMode(QAbstractItemView::ContiguousSelection);
    table->setEditTriggers(QAbstractItemView::DoubleClicked | QAbstractItemView::EditKeyPressed);
    table->verticalHeader()->setResizeContentsPrecision(40);
    table->horizontalHeader()->setDefaultSectionSize(6 * table->fontMetrics().horizontalAdvance('0'));
    // Selecting a column of 100,000 cells helps nobody.
    QObject::disconnect(table->horizontalHeader(), SIGNAL(sectionPressed(int)), table, nullptr);
    QObject::disconnect(table->horizontalHeader(), SIGNAL(sectionEntered(int)), table, nullptr);
    new FrozenColumn(table, model);
    return table;
}

void fitWatchColumns(QTableView& table) {
    const int digit = table.fontMetrics().horizontalAdvance('0');
    auto* header = table.horizontalHeader();
    const QAbstractItemView& view = table; // QTableView hides sizeHintForColumn
    for (int column = 0; column < header->count(); ++column) {
        const int wanted =
            std::max(std::min(view.sizeHintForColumn(column), 13 * digit), header->sectionSizeHint(column)) +
            digit / 2;
        header->resizeSection(column, std::max(header->sectionSize(column), std::min(wanted, 17 * digit)));
    }
}

} // namespace rankdbg::gui
