#include "gui/arrays/array_dock.hpp"

#include "base/text.hpp"
#include "gui/arrays/array_controls.hpp"
#include "gui/arrays/array_export.hpp"
#include "gui/look/icons.hpp"
#include "gui/look/widgets.hpp"
#include "gui/session/wording.hpp"

#include <QActionGroup>
#include <QComboBox>
#include <QLabel>
#include <QLayout>
#include <QLineEdit>
#include <QMenu>
#include <QSplitter>
#include <QToolButton>
#include <fmt/core.h>

namespace rankdbg::gui {
namespace {

constexpr int mostRanks = 8;
constexpr int mostRanksInField = 4096;
constexpr std::size_t mostArrays = 4;
constexpr int mostNumbers = 1 << 17; // of all the ranks together
constexpr const char* emptyHint = "Type an array or a section of one, such as u, u(:,3) or p[0]@n, and press "
                                  "Enter. Put commas between several.";

} // namespace

ArrayDock::ArrayDock(Session& session, Inspector& inspector)
    : QDockWidget("Arrays"), session_(&session), field_(named(new QLineEdit, "array")),
      ranks_(named(new QComboBox, "arrayRanks")), views_(new QActionGroup(this)), row_(new QSplitter),
      controls_(new ArrayControls) {
    setObjectName("arrayDock");
    field_->setPlaceholderText("An array, or several");
    ranks_->setEditable(true);
    ranks_->setInsertPolicy(QComboBox::NoInsert);
    ranks_->addItems({"focus", "current"});
    ranks_->setMinimumContentsLength(6);
    ranks_->setToolTip(
        QString("The focus, the current rank, or a set such as 0-3,7. At most %1 are shown.").arg(mostRanks));
    QList<QWidget*> bar{field_, plainLabel(" Ranks"), ranks_};
    for (const auto& [glyph, title] : {std::pair{Glyph::Table, "Table"},
                                       {Glyph::Plot, "Plot"},
                                       {Glyph::Heat, "Heat Map"},
                                       {Glyph::Field, "Field"}}) {
        auto* button = toolButton(views_->addAction(addToggle(this, icon(glyph), title, title)));
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        bar.append(button);
    }
    views_->actions().at(ArrayPane::AsHeat)->setChecked(true);
    views_->actions()
        .at(ArrayPane::AsField)
        ->setToolTip("One picture over all ranks, with their halos trimmed and checked");
    row_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    controls_->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Ignored);
    auto* both = controlRow({row_, controls_});
    both->layout()->setContentsMargins(0, 0, 0, 0);
    fillDock(this, both, bar << jumpButton() << exportButton());
    addPane();

    connect(field_, &QLineEdit::returnPressed, this, &ArrayDock::takeExpressions);
    connect(ranks_, &QComboBox::activated, this, [this] { read(true); });
    connect(ranks_->lineEdit(), &QLineEdit::returnPressed, this, [this] { read(true); });
    connect(views_, &QActionGroup::triggered, this, &ArrayDock::chooseView);
    connect(controls_, &ArrayControls::changed, this, [this](bool otherElements) {
        if (otherElements) {
            unmark();
        }
        read(otherElements);
    });
    connect(&inspector, &Inspector::refreshDue, this, [this] { read(true); });
    connect(
        this, &QDockWidget::visibilityChanged, this, [this] { read(true); }, Qt::QueuedConnection);
    connect(session_, &Session::began, this, [this] {
        zoom_.reset();
        for (auto* pane : panes_) {
            pane->clear(emptyHint);
        }
    });
}

void ArrayDock::addPane() {
    auto* pane = new ArrayPane(*session_);
    pane->clear(emptyHint);
    pane->setView(view());
    panes_.push_back(pane);
    row_->addWidget(pane);
    connect(pane, &ArrayPane::tableRequested, views_->actions().at(ArrayPane::AsTable), &QAction::trigger);
    connect(pane, &ArrayPane::shown, this, [this, pane] {
        if (pane == leading()) {
            controls_->offer(pane->reading());
        } else if (pane->reading().all.slices.empty() && pane->dimensions() > 0 &&
                   std::exchange(fresh_, false)) {
            read(false); // it was asked for a plane that only the others have
        }
    });
}

ArrayPane* ArrayDock::leading() const {
    return std::ranges::max(panes_, {}, &ArrayPane::dimensions);
}

QString ArrayDock::suffixFor(std::size_t which) const {
    return expressions_.size() > 1 ? " of " + text(expressions_[which]).replace('&', "&&") : QString();
}

QWidget* ArrayDock::jumpButton() {
    using enum ArrayPane::Landmark;
    auto* menu = new QMenu(this);
    connect(menu, &QMenu::aboutToShow, this, [this, menu] {
        menu->clear();
        for (std::size_t which = 0; which < expressions_.size(); ++which) {
            for (const auto& [title, landmark] : {std::pair{"The First NaN or Inf", NotFinite},
                                                  {"The Minimum", Least},
                                                  {"The Maximum", Most}}) {
                menu->addAction(title + suffixFor(which), this,
                                [this, which, landmark = landmark] { jump(which, landmark); })
                    ->setEnabled(panes_[which]->find(landmark).has_value());
            }
            menu->addSeparator();
        }
        menu->addAction("The Whole Plane", this, [this] {
            unmark();
            read(false);
        });
    });
    return named(menuButton(icon(Glyph::Zoom), "Go to", menu), "jump");
}

QWidget* ArrayDock::exportButton() {
    auto* menu = named(new QMenu(this), "exportMenu");
    connect(menu, &QMenu::aboutToShow, this, [this, menu] {
        menu->clear();
        for (std::size_t which = 0; which < expressions_.size(); ++which) {
            for (const auto& [title, suffix] : {std::pair{"Every Number%1, as NumPy (.npy)…", ".npy"},
                                                {"Every Number%1, as CSV…", ".csv"}}) {
                const auto write = [this, which, suffix = suffix] {
                    exportNumbers(this, *session_, expressions_.at(which), chosenRanks().value_or(RankSet()),
                                  suffix);
                };
                menu->addAction(QString(title).arg(suffixFor(which)), this, write)
                    ->setEnabled(session_->debugging() && !panes_[which]->reading().all.slices.empty());
            }
        }
        menu->addAction("This View, as PNG…", this, [this] { exportPicture(row_, *session_); })
            ->setEnabled(!expressions_.empty());
    });
    return named(menuButton(icon(Glyph::Save), "Export", menu), "export");
}

void ArrayDock::showArray(const QString& expression, bool beside) {
    field_->setText((beside && !expressions_.empty() ? text(join(expressions_, ", ")) + ", " : QString()) +
                    expression.trimmed());
    show();
    raise();
    takeExpressions();
}

void ArrayDock::takeExpressions() {
    const auto typed = field_->text().trimmed().toStdString();
    const auto parts = splitOutside(typed, ',');
    Words wanted(parts.begin(), parts.end());
    std::erase(wanted, "");
    setTone(field_, wanted.size() > mostArrays ? "wrong" : "");
    if (wanted.size() > mostArrays) {
        Q_EMIT session_->notice(Severity::Warning,
                                QString("At most %1 arrays fit side by side. Take one out.").arg(mostArrays));
        return;
    }
    if (wanted.empty() || expressions_.empty() || wanted.front() != expressions_.front()) {
        controls_->forgetPlane();
        unmark();
    }
    while (panes_.size() < wanted.size()) {
        addPane();
    }
    for (std::size_t at = 0; at < panes_.size(); ++at) {
        if (at >= std::min(wanted.size(), expressions_.size()) || wanted[at] != expressions_[at]) {
            panes_[at]->clear(wanted.empty() ? emptyHint
                                             : "Its values appear here while the ranks are stopped.");
        }
        panes_[at]->setVisible(at == 0 || at < wanted.size());
        panes_[at]->setTitle(wanted.size() > 1 && at < wanted.size() ? text(wanted[at]) : QString());
    }
    row_->setSizes(QList<int>(row_->count(), width()));
    expressions_ = wanted;
    fresh_ = true;
    read(true);
}

ArrayPane::View ArrayDock::view() const {
    return static_cast<ArrayPane::View>(views_->actions().indexOf(views_->checkedAction()));
}

void ArrayDock::chooseView() {
    for (auto* pane : panes_) {
        pane->setView(view());
    }
    if (const bool field = view() == ArrayPane::AsField; std::exchange(stitched_, field) != field) {
        ranks_->setEnabled(!field);
        controls_->setField(field);
        controls_->forgetPlane();
        unmark();
        read(true);
    }
}

Result<RankSet> ArrayDock::chosenRanks() const {
    const auto& job = session_->job();
    if (stitched_) {
        return job.ranks.size() <= mostRanksInField
                   ? Result<RankSet>(job.ranks)
                   : fail(fmt::format("A field is drawn for at most {} ranks.", mostRanksInField));
    }
    const auto typed = ranks_->currentText().trimmed().toStdString();
    const auto current = session_->current() ? RankSet(*session_->current()) : RankSet();
    if (typed == "current" || typed == "focus" || typed.empty()) {
        return typed == "current" || job.focus.size() > mostRanks ? current : job.focus;
    }
    auto ranks = session_->ranksNamed(typed);
    if (ranks && ranks->size() > mostRanks) {
        return fail(fmt::format("At most {} ranks fit side by side. Choose fewer, or Field.", mostRanks));
    }
    return ranks;
}

void ArrayDock::read(bool anew) {
    if (!session_->debugging() || !inView(this)) {
        return;
    }
    const auto ranks = chosenRanks();
    for (std::size_t at = 0; at < expressions_.size(); ++at) {
        auto* pane = panes_[at];
        if (!ranks || ranks->empty()) {
            pane->say(ranks ? QString() : text(ranks.error().message), "danger");
        } else if (!pane->reading().all.slices.empty() && !ranks->intersects(session_->job().stopped())) {
            pane->say("These are the values of the last stop.", "muted");
        } else {
            ArrayQuery query{.expression = expressions_[at],
                             .ranks = *ranks,
                             .most = mostNumbers / static_cast<int>(expressions_.size())};
            controls_->fill(query);
            for (std::size_t dimension = 0; zoom_ && dimension < zoom_->from.size(); ++dimension) {
                query.view.from.resize(zoom_->from.size());
                query.view.from[dimension] += zoom_->from[dimension];
                query.view.count = zoom_->count;
            }
            if (pane->dimensions() > 0 && pane->dimensions() != leading()->dimensions()) {
                query.view = {.shape = query.view.shape};
            }
            pane->read(query, anew);
        }
    }
}

void ArrayDock::jump(std::size_t which, ArrayPane::Landmark landmark) {
    auto* pane = panes_.at(which);
    const auto spot = pane->find(landmark);
    const auto& reading = pane->reading();
    if (!spot || reading.all.slices.empty()) {
        return;
    }
    auto plane = spot->positions;
    if (const auto& layout = reading.layout; layout && layout->coordinates.contains(spot->rank)) {
        bool inHalo = false;
        for (std::size_t dimension = 0; dimension < plane.size(); ++dimension) {
            const auto* start =
                &layout->starts.at(dimension).at(layout->coordinates.at(spot->rank).at(dimension));
            plane[dimension] += start[0] - layout->halo.at(2 * dimension);
            inHalo = inHalo || plane[dimension] < start[0] || plane[dimension] >= start[1];
        }
        if (inHalo) { // which the field leaves out
            ranks_->setCurrentText(QString::number(spot->rank.value));
            views_->actions().at(ArrayPane::AsHeat)->trigger();
            plane = spot->positions;
        }
    }
    if (!stitched_ && (pane->thinned() || zoom_ || reading.layout)) {
        const auto& axes = reading.all.slices.front().place.axes;
        const auto side = axes.size() == 1 ? 2048 : 64;
        zoom_ = {.from = std::vector<std::int64_t>(plane.size()),
                 .count = std::vector<std::int64_t>(plane.size(), side)};
        for (const int axis : axes) {
            zoom_->from.at(axis) = std::max<std::int64_t>(plane.at(axis) - side / 2, 0);
        }
    }
    controls_->choosePlane(plane);
    for (auto* each : panes_) {
        each->mark(spot);
    }
    read(false);
}

void ArrayDock::unmark() {
    zoom_.reset();
    for (auto* pane : panes_) {
        pane->mark(std::nullopt);
    }
}

} // namespace rankdbg::gui
