#include "gui/arrays/array_pane.hpp"

#include "base/numbers.hpp"
#include "gui/arrays/array_picture.hpp"
#include "gui/arrays/field_picture.hpp"
#include "gui/look/widgets.hpp"
#include "gui/session/wording.hpp"
#include "present/format_data.hpp"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QScrollBar>
#include <QSplitter>
#include <QStackedWidget>
#include <QTableView>
#include <fmt/core.h>

namespace rankdbg::gui {
namespace {

// "(-1:128, 0:5)" or "[104][104]".
QString boundsText(const ArrayData& array) {
    QStringList parts;
    for (std::size_t dimension = 0; dimension < array.shape.size(); ++dimension) {
        const auto last = array.first[dimension] + (array.shape[dimension] - 1) * array.step[dimension];
        parts.append(
            array.fortranOrder
                ? QString("%1:%2").arg(array.first[dimension]).arg(last) +
                      (array.step[dimension] == 1 ? "" : ':' + QString::number(array.step[dimension]))
                : QString::number(array.shape[dimension]));
    }
    return array.fortranOrder ? '(' + parts.join(", ") + ')' : '[' + parts.join("][") + ']';
}

bool isComplex(const ArraySlice& slice) {
    return slice.data.dtype.starts_with('c');
}

// "(:,:,3)" or "[3][:][:]".
QString planeText(const ArraySlice& slice) {
    const auto whole = slice.subscripts(0, 0);
    auto indices = whole.mid(1, whole.size() - 2).split(slice.data.fortranOrder ? "," : "][");
    for (const int axis : slice.place.axes) {
        indices[axis] = ":";
    }
    return whole.front() + indices.join(slice.data.fortranOrder ? "," : "][") + whole.back();
}

// Reals get six digits, and whole numbers keep theirs.
Statistics rounded(Statistics statistics) {
    for (auto* figure : {&statistics.min, &statistics.max, &statistics.mean}) {
        if (const auto number = parseNumber(figure->value_or(""));
            number && (*figure)->find('.') != std::string::npos) {
            *figure = fmt::format("{:.6g}", *number);
        }
    }
    return statistics;
}

std::vector<std::int64_t> positionsOf(std::int64_t number, const ArrayData& array) {
    auto positions = array.shape;
    for (std::size_t turn = 0; turn < positions.size(); ++turn) {
        auto& position = positions[array.fortranOrder ? turn : positions.size() - 1 - turn];
        const auto extent = std::max<std::int64_t>(position, 1);
        position = number % extent;
        number /= extent;
    }
    return positions;
}

} // namespace

ArrayPane::ArrayPane(Session& session)
    : session_(&session), title_(plainLabel()), summary_(named(plainLabel(), "arraySummary")),
      hint_(named(mutedLabel(), "arrayHint")), pages_(new QStackedWidget), tableRow_(new QSplitter),
      picture_(named(new ArrayPicture, "arrayPicture")), field_(named(new FieldPicture, "fieldPicture")) {
    hint_->setAlignment(Qt::AlignCenter);
    hint_->setWordWrap(true);
    title_->setAlignment(Qt::AlignCenter);
    title_->hide();
    summary_->setContentsMargins(6, 2, 6, 3);
    for (auto* label : {title_, summary_}) {
        label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    }
    summary_->setWordWrap(true);
    for (auto* page : QList<QWidget*>{hint_, tableRow_, picture_, field_}) {
        pages_->addWidget(page);
    }
    pages_->setAutoFillBackground(true);
    pages_->setBackgroundRole(QPalette::Base);
    pages_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->addWidget(stacked({title_, pages_, summary_}, pages_));

    connect(field_, &FieldPicture::rankChosen, session_, &Session::setCurrent);
    connect(picture_, &ArrayPicture::elementChosen, this, [this](const ArrayElement& element) {
        Q_EMIT tableRequested();
        while (std::ssize(tables_) <= element.slice) {
            showView();
        }
        const auto& table = tables_.at(element.slice);
        table.view->setCurrentIndex(table.model->index(element.cell.y(), element.cell.x()));
    });
}

void ArrayPane::setTitle(const QString& title) {
    title_->setText(title);
    title_->setVisible(!title.isEmpty());
}

void ArrayPane::clear(const QString& hint) {
    ++cleared_;
    busy_ = false;
    next_.reset();
    spot_.reset();
    statistics_ = bounds_ = nullptr;
    reading_ = std::make_shared<ArrayReading>();
    hint_->setText(hint);
    say({}, "muted");
    showView();
}

void ArrayPane::read(const ArrayQuery& query, bool anew) {
    next_ = query;
    statisticsDue_ = statisticsDue_ || anew || !statistics_;
    if (!busy_) {
        ask();
    }
}

void ArrayPane::ask() {
    const auto query = std::exchange(next_, std::nullopt).value_or(ArrayQuery());
    const auto keep = [this, cleared = cleared_](client::SharedResult& kept) {
        return [this, cleared, &kept](const client::SharedResult& result) {
            kept = cleared == cleared_ ? result : kept;
        };
    };
    busy_ = true;
    if (std::exchange(statisticsDue_, false)) {
        const command::Slice bounds{query.expression, 1,
                                    ArrayView{.shape = query.view.shape, .boundsOnly = true}};
        session_->askShared(
            {command::Stats{query.expression, query.view.shape, true}, query.ranks.toString()}, this,
            keep(statistics_));
        session_->askShared({bounds, query.ranks.toString()}, this, keep(bounds_));
    }
    readArray(*session_, query, this,
              [this, cleared = cleared_](const std::shared_ptr<const ArrayReading>& reading) {
                  if (cleared != cleared_) {
                      return;
                  }
                  busy_ = false;
                  reading_ = reading;
                  hint_->setText(reading->failure.isEmpty() ? "It has no elements." : reading->failure);
                  summarise();
                  showView();
                  Q_EMIT shown();
                  if (next_ && !busy_) {
                      ask();
                  }
              });
}

std::size_t ArrayPane::dimensions() const {
    if (!bounds_) {
        return 0;
    }
    std::size_t most = 0;
    for (const auto& [ranks, section] : client::replyOf<reply::Sections>(*bounds_).groups) {
        most = std::max(most, section && section->view ? section->view->whole.shape.size() : 0);
    }
    return most;
}

bool ArrayPane::thinned() const {
    return std::ranges::any_of(reading_->all.slices, [](const ArraySlice& slice) {
        return slice.data.step[slice.inData(0)] != slice.place.whole.step[slice.inWhole(0)] ||
               (!slice.flat() &&
                slice.data.step[slice.inData(1)] != slice.place.whole.step[slice.inWhole(1)]);
    });
}

void ArrayPane::summarise() {
    const auto& [all, layout, field, failure] = *reading_;
    const auto whole =
        statistics_ ? client::replyOf<reply::Summaries>(*statistics_).statistics : std::nullopt;
    if (!whole || all.slices.empty()) {
        say(statistics_ && !all.slices.empty() ? "No statistics. " + failureOf(*statistics_) : QString(),
            "danger");
        return;
    }
    QStringList about{layout ? "Field " + boundsText(layout->whole)
                             : (all.slices.size() > 1
                                    ? "On " + rankPhrase(all.slices.front().ranks) + ": bounds "
                                    : "Bounds ") +
                                   boundsText(all.slices.front().place.whole)};
    const auto& first = all.slices.front();
    about +=
        !layout && first.place.from.size() > 2 ? QStringList("Plane " + planeText(first)) : QStringList();
    about += isComplex(first) ? QStringList("Pictures and statistics are of the modulus") : QStringList();
    about += failure.isEmpty() ? QStringList() : failure.split('\n');
    about += field.borders > 0 ? QStringList(describeHalos(field)) : QStringList();
    about += thinned() ? QStringList("Thinned evenly: Go to finds the extremes") : QStringList();
    const bool wrong =
        whole->nan + whole->inf > 0 || std::ranges::count(field.flaws, false, &Field::Flaw::outerOnly) > 0;
    say(text(formatStatistics(rounded(*whole))) + (layout ? "; halos included\n" : "\n") + about.join(".  "),
        wrong ? "danger" : "muted");
    summary_->setToolTip(gui::toolTip(text(formatStatistics(*whole))));
}

void ArrayPane::say(const QString& summary, const char* tone) {
    summary_->setText(summary);
    summary_->setToolTip({});
    setTone(summary_, tone);
}

std::optional<ArrayPane::Spot> ArrayPane::find(Landmark landmark) const {
    if (!statistics_ || !bounds_) {
        return std::nullopt;
    }
    std::optional<std::pair<Rank, std::int64_t>> best;
    long double score = -HUGE_VALL;
    for (const auto& [ranks, summary] : client::replyOf<reply::Summaries>(*statistics_).groups) {
        const auto marks = summary ? summary->landmarks.value_or(Landmarks()) : Landmarks();
        const auto element = landmark == Landmark::Least  ? marks.min
                             : landmark == Landmark::Most ? marks.max
                             : marks.nan                  ? marks.nan
                                                          : marks.inf;
        if (!element) {
            continue;
        }
        const auto own =
            landmark == Landmark::Least  ? -parseNumber(summary->statistics.min.value_or("")).value_or(0)
            : landmark == Landmark::Most ? parseNumber(summary->statistics.max.value_or("")).value_or(0)
                                         : (marks.nan ? 1 : 0);
        if (!best || own > score) {
            score = own;
            best = {ranks.front(), *element};
        }
    }
    const auto* section =
        best ? client::valueOf(client::replyOf<reply::Sections>(*bounds_).groups, best->first) : nullptr;
    return best && section != nullptr && *section && (*section)->view
               ? std::optional(Spot{best->first, positionsOf(best->second, (*section)->view->whole)})
               : std::nullopt;
}

void ArrayPane::mark(std::optional<Spot> spot) {
    spot_ = std::move(spot);
    showView();
}

std::optional<ArrayElement> ArrayPane::marked() const {
    const auto& slices = reading_->all.slices;
    for (int number = 0; spot_ && number < std::ssize(slices); ++number) {
        if (const auto cell = slices[number].ranks.contains(spot_->rank)
                                  ? slices[number].cellOf(spot_->positions)
                                  : std::nullopt) {
            return ArrayElement{number, *cell};
        }
    }
    return std::nullopt;
}

void ArrayPane::setView(View view) {
    view_ = view;
    showView();
}

void ArrayPane::showView() {
    const std::shared_ptr<const ArraySlices> all(reading_, &reading_->all);
    const auto& slices = all->slices;
    const auto element = marked();
    if (slices.empty() || reading_->layout) {
        field_->show(reading_,
                     element && spot_ ? std::optional(std::pair(spot_->rank, *element)) : std::nullopt);
        pages_->setCurrentWidget(slices.empty() ? static_cast<QWidget*>(hint_) : field_);
        return;
    }
    pages_->setCurrentWidget(view_ == AsTable ? static_cast<QWidget*>(tableRow_) : picture_);
    picture_->show(all, view_ == AsPlot ? ArrayPicture::Plot : ArrayPicture::Heat, element);
    if (view_ != AsTable) {
        return;
    }
    // One in each event, since a table takes several milliseconds to make.
    if (tables_.size() < slices.size()) {
        addTable();
        QTimer::singleShot(0, this, &ArrayPane::showView);
    }
    for (std::size_t at = 0; at < tables_.size(); ++at) {
        const auto& [frame, title, view, model] = tables_[at];
        frame->setVisible(at < slices.size());
        if (at < slices.size()) {
            title->setText(capitalize(rankPhrase(slices[at].ranks)));
            model->show(all, at);
            view->horizontalHeader()->setDefaultSectionSize((isComplex(slices[at]) ? 24 : 11) *
                                                            fontMetrics().horizontalAdvance('0'));
            view->horizontalHeader()->setStretchLastSection(slices[at].flat());
        }
        if (element && static_cast<std::size_t>(element->slice) == at) {
            view->setCurrentIndex(model->index(element->cell.y(), element->cell.x()));
            view->scrollTo(view->currentIndex(), QAbstractItemView::PositionAtCenter);
        }
    }
}

void ArrayPane::addTable() {
    auto* model = new ArrayModel;
    model->setParent(this);
    auto* view = named(makeTable(model, {}), "arrayTable");
    view->setShowGrid(true);
    view->setSelectionBehavior(QAbstractItemView::SelectItems);
    view->verticalHeader()->show();
    view->verticalHeader()->setHighlightSections(false);
    view->horizontalHeader()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
    auto* title = plainLabel();
    title->setAlignment(Qt::AlignCenter);
    title->setMargin(2);
    tables_.push_back({stacked({title, view}, view), title, view, model});
    tables_.back().frame->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    tableRow_->addWidget(tables_.back().frame);
    tableRow_->setSizes(QList<int>(tableRow_->count(), width()));
    for (const auto bar :
         {&QTableView::horizontalScrollBar, &QTableView::verticalScrollBar}) { // they scroll as one
        connect((view->*bar)(), &QScrollBar::valueChanged, this, [this, bar](int value) {
            for (const auto& table : tables_) {
                const auto* own = (table.view->*bar)();
                if (value <= own->maximum()) {
                    (table.view->*bar)()->setValue(value);
                }
            }
        });
    }
}

} // namespace rankdbg::gui
