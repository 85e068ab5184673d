#include "gui/docks/rank_dock.hpp"

#include "gui/docks/rank_map_view.hpp"
#include "gui/look/colors.hpp"
#include "gui/look/widgets.hpp"
#include "gui/models/rank_model.hpp"
#include "gui/session/wording.hpp"

#include <QAction>
#include <QComboBox>
#include <QGuiApplication>
#include <QHeaderView>
#include <QSplitter>
#include <QStackedWidget>
#include <QTableView>
#include <QToolButton>
#include <QTreeView>

namespace rankdbg::gui {
namespace {

// The other choices of colour are the watches' numbers.
constexpr int byState = -1;
constexpr int byPlace = -2;

} // namespace

RankDock::RankDock(Session& session)
    : QDockWidget("Ranks"), session_(&session),
      map_(named(new RankMapView([this](const RankSet& ranks) { return describe(ranks); }), "rankMap")),
      legend_(new LegendModel), model_(new RankModel),
      table_(named(makeTable(model_, "Ranks appear here once they are attached."), "ranks")),
      colors_(named(new QComboBox, "colorBy")),
      byHost_(addToggle(map_, icon(Glyph::Hosts), "Group by Host", "byHost")),
      zoom_(addToggle(map_, icon(Glyph::Zoom), "Show Only the Focus", "zoom")) {
    setObjectName("rankDock");
    legend_->setParent(this);
    model_->setParent(this);
    colors_->addItem("Colour by state", byState);
    colors_->addItem("Colour by location", byPlace);
    colors_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto* asList = addToggle(map_, icon(Glyph::List), "Show as a List", "asList");
    auto* pages = new QStackedWidget;
    pages->addWidget(makeMap());
    pages->addWidget(table_);
    setUpList();
    fillDock(this, pages, {colors_, toolButton(byHost_), toolButton(zoom_), toolButton(asList)});
    widget()->setFocusProxy(map_);

    connect(asList, &QAction::toggled, this, [this, pages](bool list) {
        pages->setCurrentIndex(list ? 1 : 0);
        widget()->setFocusProxy(list ? static_cast<QWidget*>(table_) : map_);
        colors_->setEnabled(!list);
        byHost_->setEnabled(!list);
        zoom_->setEnabled(!list);
        showFocus();
    });
    connect(colors_, &QComboBox::currentIndexChanged, this, &RankDock::showColors);
    connect(byHost_, &QAction::toggled, this, &RankDock::showSections);
    connect(zoom_, &QAction::toggled, this, &RankDock::showSections);
    connect(session_, &Session::ranksChanged, this, [this] {
        const auto& job = session_->job();
        model_->show(job);
        table_->setColumnHidden(RankModel::Host, job.hosts.size() < 2);
        setWindowTitle(job.ranks.empty() ? "Ranks" : "Ranks: " + stateSummary(job));
        showColors();
    });
    connect(session_, &Session::watchesChanged, this, &RankDock::showWatches);
    connect(session_, &Session::settingsChanged, this, &RankDock::showFocus);
    connect(session_, &Session::currentMoved, this, &RankDock::showFocus);
}

QWidget* RankDock::makeMap() {
    auto* legend = named(makeTree(legend_, {}), "legend");
    legend->setHeaderHidden(true);
    legend->setRootIsDecorated(false);
    legend->header()->setStretchLastSection(false);
    legend->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    legend->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
    legend->setMinimumHeight(2 * fontMetrics().height());
    auto* both = new QSplitter(Qt::Vertical);
    both->addWidget(map_);
    both->addWidget(legend);
    both->setSizes({600, 400});

    const auto choose = [this](const QModelIndex& row) {
        const auto kind = map_->coloring().classes.at(row.row());
        session_->setFocus(kind.ranks);
        if (kind.place.path) {
            Q_EMIT placeChosen(kind.place);
        }
    };
    connect(legend, &QTreeView::clicked, this, choose);
    connect(legend, &QTreeView::activated, this, choose);
    connect(map_, &RankMapView::focusChosen, session_, &Session::setFocus);
    connect(map_, &RankMapView::currentChosen, session_, &Session::setCurrent);
    connect(addLocalAction(map_, {}, "Focus All Ranks\tEsc"), &QAction::triggered, this,
            [this] { session_->setFocus({}); });
    return both;
}

void RankDock::setUpList() {
    const int digit = fontMetrics().horizontalAdvance('0');
    table_->setColumnWidth(RankModel::Number, 6 * digit);
    table_->setColumnWidth(RankModel::State, 12 * digit);
    table_->setColumnWidth(RankModel::Where, 14 * digit);
    table_->setColumnWidth(RankModel::Host, 6 * digit);
    connect(table_->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] {
        if (!showing_) {
            session_->setFocus(model_->ranksOf(table_->selectionModel()->selection()));
        }
    });
}

void RankDock::colorBy(WatchId watch) {
    colors_->setCurrentIndex(std::max(colors_->findData(watch.value), 0));
}

void RankDock::changeEvent(QEvent* change) {
    QDockWidget::changeEvent(change);
    if (change->type() == QEvent::StyleChange && std::exchange(dark_, color::isDark) != color::isDark) {
        showColors();
    }
}

void RankDock::showSections() {
    const auto& job = session_->job();
    mapped_ = zoom_->isChecked() ? job.focus : job.ranks;
    Groups<QString> sections;
    if (byHost_->isChecked() && !job.hosts.empty()) {
        for (const auto& [ranks, host] : job.hosts) {
            sections.push_back({ranks & mapped_, text(host.value)});
        }
    } else {
        sections.push_back({mapped_, {}});
    }
    map_->setSections(sections);
}

void RankDock::showColors() {
    const auto& job = session_->job();
    const int chosen = colors_->currentData().toInt();
    const auto& columns = session_->watches()->columns;
    const auto column =
        std::ranges::find(columns, chosen, [](const auto& each) { return each->number.value; });
    map_->setColoring(column != columns.end() ? colorByWatch(job, **column)
                      : chosen == byPlace     ? colorByPlace(job)
                                              : colorByState(job));
    legend_->show(map_->coloring());
}

void RankDock::showWatches() {
    constexpr int fixedChoices = 2;
    const auto& columns = session_->watches()->columns;
    for (int at = colors_->count() - 1; at >= fixedChoices; --at) {
        if (std::ranges::count(columns, colors_->itemData(at).toInt(),
                               [](const auto& each) { return each->number.value; }) == 0) {
            colors_->setCurrentIndex(colors_->currentIndex() == at ? 0 : colors_->currentIndex());
            colors_->removeItem(at);
        }
    }
    for (const auto& column : columns) {
        if (colors_->findData(column->number.value) < 0) {
            colors_->addItem("Colour by " + text(column->expression), column->number.value);
        }
    }
    if (colors_->currentIndex() >= fixedChoices) {
        showColors();
    }
}

void RankDock::showFocus() {
    const auto& job = session_->job();
    if (mapped_ != (zoom_->isChecked() ? job.focus : job.ranks)) {
        showSections();
    }
    map_->setFocusAndCurrent(job.focus, session_->current());
    // A selection of thousands of ranges would stall Qt. While the user drags, an answer must not undo the
    // newest.
    constexpr std::size_t mostRanges = 256;
    if (table_->isVisible() && !QGuiApplication::mouseButtons().testFlag(Qt::LeftButton)) {
        const bool none = job.focus == job.ranks || job.focus.ranges().size() > mostRanges;
        showing_ = true;
        table_->selectionModel()->select(none ? QItemSelection() : model_->selectionOf(job.focus),
                                         QItemSelectionModel::ClearAndSelect);
        showing_ = false;
    }
}

QString RankDock::describe(const RankSet& ranks) const {
    constexpr qsizetype mostLines = 8;
    const auto& job = session_->job();
    QStringList lines;
    for (const auto& [group, status] : job.statuses) {
        if (const auto here = group & ranks; !here.empty() && lines.size() < mostLines) {
            lines.append(statusSentence(here, status));
        }
    }
    if (const auto* host = client::valueOf(job.hosts, ranks.front()); host != nullptr && ranks.size() == 1) {
        lines.append("Host: " + text(host->value));
    }
    for (const auto& column : session_->watches()->columns) {
        if (const auto* value = column->at(ranks.front());
            value != nullptr && !value->failed && ranks.size() == 1) {
            lines.append(shorten(text(column->expression) + " = " + text(value->text), 80));
        }
    }
    return lines.join('\n');
}

} // namespace rankdbg::gui
