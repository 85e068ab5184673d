#include "gui/docks/array_dock.hpp"

#include "base/text.hpp"
#include "gui/docks/array_picture.hpp"
#include "gui/look/colors.hpp"
#include "gui/look/icons.hpp"
#include "gui/look/widgets.hpp"
#include "gui/session/background.hpp"
#include "gui/session/wording.hpp"
#include "present/format_data.hpp"

#include <QActionGroup>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QScrollBar>
#include <QSplitter>
#include <QStackedWidget>
#include <QTableView>
#include <QToolButton>

namespace rankdbg::gui {
namespace {

constexpr int mostRanks = 8;
constexpr int mostNumbers = 1 << 17; // of all the ranks together
constexpr const char* emptyHint =
    "Type an array or a section of one, such as u, u(:,3) or p[0]@n, and press Enter.";
enum View { AsTable, AsPlot, AsHeat };

qint64 numbersIn(const ArraySlices& all) {
    qint64 count = 0;
    for (const auto& slice : all.slices) {
        count += std::ssize(slice.numbers) * slice.ranks.size();
    }
    return count;
}

} // namespace

ArrayDock::ArrayDock(Session& session, Inspector& inspector)
    : QDockWidget("Arrays"), session_(&session), inspector_(&inspector),
      field_(named(new QLineEdit, "array")), ranks_(named(new QComboBox, "arrayRanks")),
      views_(new QActionGroup(this)), summary_(named(plainLabel(), "arraySummary")),
      hint_(named(mutedLabel(emptyHint), "arrayHint")), pages_(new QStackedWidget), tableRow_(new QSplitter),
      picture_(named(new ArrayPicture, "arrayPicture")) {
    setObjectName("arrayDock");
    field_->setPlaceholderText("An array, or a section");
    ranks_->setEditable(true);
    ranks_->setInsertPolicy(QComboBox::NoInsert);
    ranks_->addItems({"focus", "current"});
    ranks_->setMinimumContentsLength(8);
    ranks_->setToolTip(
        QString("The focus, the current rank, or a set such as 0-3,7. At most %1 are shown.").arg(mostRanks));
    QList<QWidget*> controls{field_, plainLabel(" Ranks"), ranks_};
    for (const auto& [glyph, title] :
         {std::pair{Glyph::Table, "Table"}, {Glyph::Plot, "Plot"}, {Glyph::Heat, "Heat Map"}}) {
        auto* button = toolButton(views_->addAction(addToggle(this, icon(glyph), title, title)));
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        controls.append(button);
    }
    controls.append(exportButton());
    views_->actions().at(AsHeat)->setChecked(true);
    hint_->setAlignment(Qt::AlignCenter);
    hint_->setWordWrap(true);
    summary_->setContentsMargins(6, 2, 6, 3);
    summary_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    for (auto* page : QList<QWidget*>{hint_, tableRow_, picture_}) {
        pages_->addWidget(page);
    }
    pages_->setAutoFillBackground(true);
    pages_->setBackgroundRole(QPalette::Base);
    pages_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    fillDock(this, stacked({pages_, summary_}, pages_), controls);

    connect(field_, &QLineEdit::returnPressed, this, [this] { showArray(field_->text()); });
    connect(ranks_, &QComboBox::activated, this, &ArrayDock::read);
    connect(ranks_->lineEdit(), &QLineEdit::returnPressed, this, &ArrayDock::read);
    connect(views_, &QActionGroup::triggered, this, &ArrayDock::showView);
    connect(inspector_, &Inspector::refreshDue, this, &ArrayDock::read);
    connect(this, &QDockWidget::visibilityChanged, this, &ArrayDock::read, Qt::QueuedConnection);
    connect(picture_, &ArrayPicture::elementChosen, this, [this](int slice, int row, int column) {
        views_->actions().at(AsTable)->trigger();
        while (std::ssize(tables_) <= slice) {
            showView();
        }
        tables_.at(slice).view->setCurrentIndex(tables_.at(slice).model->index(row, column));
    });
    connect(session_, &Session::began, this, [this] {
        ++asked_;
        hint_->setText(emptyHint);
        say({}, "muted");
        showSlices(std::make_shared<ArraySlices>());
    });
}

QWidget* ArrayDock::exportButton() {
    auto* menu = named(new QMenu(this), "exportMenu");
    menu->addAction("Every Number, as NumPy (.npy)…", this, [this] { exportNumbers(".npy"); });
    menu->addAction("Every Number, as CSV…", this, [this] { exportNumbers(".csv"); });
    auto* picture = menu->addAction("This View, as PNG…", this, [this] {
        askForFile(
            this,
            {.title = "Save the Picture", .suggestion = "array.png", .filter = "PNG (*.png)", .toSave = true},
            [this](const QString& path) {
                if (pages_->grab().save(path, "PNG")) {
                    Q_EMIT session_->notice(Severity::Info, "Wrote " + path + '.');
                } else {
                    Q_EMIT session_->notice(Severity::Error,
                                            "Cannot write " + path + ". Choose another folder.");
                }
            });
    });
    connect(menu, &QMenu::aboutToShow, this, [this, menu, picture] {
        for (auto* action : menu->actions()) {
            action->setEnabled(!all_->slices.empty() && (action == picture || session_->debugging()));
        }
    });
    auto* button = named(new QToolButton, "export");
    button->setIcon(icon(Glyph::Save));
    button->setText("Export");
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    button->setAutoRaise(true);
    connect(button, &QToolButton::clicked, menu,
            [menu, button] { menu->popup(button->mapToGlobal(button->rect().bottomLeft())); });
    return button;
}

void ArrayDock::showArray(const QString& expression) {
    field_->setText(expression.trimmed());
    expression_ = field_->text().toStdString();
    show();
    raise();
    read();
}

Result<RankSet> ArrayDock::chosenRanks() const {
    const auto& job = session_->job();
    const auto typed = ranks_->currentText().trimmed().toStdString();
    const auto current = session_->current() ? RankSet(*session_->current()) : RankSet();
    if (typed == "current" || typed == "focus" || typed.empty()) {
        return typed == "current" || job.focus.size() > mostRanks ? current : job.focus;
    }
    auto ranks = session_->ranksNamed(typed);
    if (ranks && ranks->size() > mostRanks) {
        return fail("At most " + std::to_string(mostRanks) + " ranks fit side by side. Choose fewer.");
    }
    return ranks;
}

void ArrayDock::read() {
    if (expression_.empty() || !session_->debugging() || !inView(this)) {
        return;
    }
    const auto ranks = chosenRanks();
    if (!ranks || ranks->empty()) {
        say(ranks ? QString() : text(ranks.error().message), "danger");
        return;
    }
    if (!all_->slices.empty() && !ranks->intersects(session_->job().stopped())) {
        say("These are the values of the last stop.", "muted");
        return;
    }
    const int asked = ++asked_;
    const auto statistics = std::make_shared<std::optional<Statistics>>();
    session_->ask(command::Stats{expression_}, *ranks, this,
                  [statistics](const auto& /*result*/, const reply::Summaries& summaries) {
                      *statistics = summaries.statistics;
                  });
    session_->askShared(
        {command::Slice{expression_, mostNumbers / ranks->size()}, ranks->toString()}, this,
        [=, this](const client::SharedResult& result) {
            const auto prepare = [result, ink = color::notNumber.rgb()] {
                return shareLarge(prepareSlices(client::replyOf<reply::Sections>(*result).groups, ink));
            };
            inBackground(this, prepare, [=, this](const std::shared_ptr<const ArraySlices>& all) {
                if (asked != asked_) {
                    return;
                }
                const auto failure = failureOf(*result);
                const auto& whole = *statistics;
                QStringList parts;
                if (whole && !all->slices.empty()) {
                    parts.append(text(formatStatistics(*whole)));
                    if (whole->count > numbersIn(*all)) {
                        parts.append("Thinned evenly: type a section to see every element");
                    }
                    parts += failure.isEmpty() ? QStringList() : failure.split('\n');
                }
                say(parts.join(".  "), whole && whole->nan + whole->inf > 0 ? "danger" : "muted");
                hint_->setText(failure.isEmpty() ? "It has no elements." : failure);
                showSlices(all);
            });
        });
}

void ArrayDock::say(const QString& summary, const char* tone) {
    summary_->setText(summary);
    summary_->setToolTip(gui::toolTip(summary));
    setTone(summary_, tone);
}

void ArrayDock::showSlices(std::shared_ptr<const ArraySlices> all) {
    all_ = std::move(all);
    showView();
}

void ArrayDock::showView() {
    const auto view = views_->actions().indexOf(views_->checkedAction());
    const auto& slices = all_->slices;
    pages_->setCurrentIndex(slices.empty() ? 0 : view == AsTable ? 1 : 2);
    picture_->show(all_, view == AsPlot ? ArrayPicture::Plot : ArrayPicture::Heat);
    if (view != AsTable) {
        return;
    }
    // One in each event, since a table takes several milliseconds to make.
    if (tables_.size() < slices.size()) {
        addTable();
        QTimer::singleShot(0, this, &ArrayDock::showView);
    }
    for (std::size_t at = 0; at < tables_.size(); ++at) {
        tables_[at].frame->setVisible(at < slices.size());
        if (at < slices.size()) {
            tables_[at].title->setText(capitalize(rankPhrase(slices[at].ranks)));
            tables_[at].model->show(all_, at);
            tables_[at].view->horizontalHeader()->setStretchLastSection(slices[at].flat());
        }
    }
}

void ArrayDock::addTable() {
    auto* model = new ArrayModel;
    model->setParent(this);
    auto* view = named(makeTable(model, {}), "arrayTable");
    view->setShowGrid(true);
    view->setSelectionBehavior(QAbstractItemView::SelectItems);
    view->setTextElideMode(Qt::ElideMiddle);
    view->verticalHeader()->show();
    view->verticalHeader()->setHighlightSections(false);
    view->horizontalHeader()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
    view->horizontalHeader()->setDefaultSectionSize(11 * fontMetrics().horizontalAdvance('0'));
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

void ArrayDock::exportNumbers(const QString& suffix) {
    std::string name(expression_.begin(), std::ranges::find_if_not(expression_, isNameChar));
    const FileQuestion question{"Export the Array", text(name.empty() ? "array" : name) + suffix,
                                '*' + suffix, true, text(session_->launch().host)};
    askForFile(this, question, [this, suffix](const QString& path) {
        const command::Dump dump{expression_, (path.endsWith(suffix) ? path : path + suffix).toStdString()};
        session_->perform({dump, chosenRanks().value_or(RankSet()).toString()}, this,
                          [this](const event::CommandResult& result) {
                              Words files;
                              for (const auto& group : client::replyOf<reply::Values>(result).groups) {
                                  if (group.value) {
                                      files.push_back(group.value->value);
                                  }
                              }
                              if (!files.empty()) {
                                  Q_EMIT session_->notice(Severity::Info,
                                                          "Wrote " + text(join(files, ", ")) + '.');
                              }
                          });
    });
}

} // namespace rankdbg::gui
