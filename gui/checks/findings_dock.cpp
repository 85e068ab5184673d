#include "gui/checks/findings_dock.hpp"

#include "api/json.hpp"
#include "client/findings.hpp"
#include "gui/checks/source_excerpt.hpp"
#include "gui/look/widgets.hpp"
#include "gui/models/check_rows.hpp"
#include "gui/session/wording.hpp"

#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSplitter>
#include <QTreeView>

namespace rankdbg::gui {

FindingsDock::FindingsDock(Session& session)
    : QDockWidget("Findings"), session_(&session), model_(new TreeModel({"What", "Ranks", "Where"})),
      list_(named(makeTree(model_, "What the checks find appears here. Tick them on the start page."),
                  "findings")),
      text_(named(new QPlainTextEdit, "findingText")), ignore_(named(new QPushButton, "ignoreFinding")),
      ends_(new QSplitter) {
    setObjectName("findingsDock");
    const int digit = fontMetrics().horizontalAdvance('0');
    model_->setParent(this);
    list_->setRootIsDecorated(false);
    list_->setColumnWidth(0, 19 * digit);
    list_->setColumnWidth(1, 6 * digit);
    list_->header()->setMinimumSectionSize(digit);
    list_->setColumnWidth(2, 8 * digit);
    text_->setReadOnly(true);
    text_->setFrameShape(QFrame::NoFrame);
    text_->setTabChangesFocus(true);
    auto* words = new QSplitter(Qt::Vertical);
    words->addWidget(list_);
    words->addWidget(stacked({text_, controlRow({ignore_})}, text_));
    words->setSizes({3800, 6200});
    auto* both = new QSplitter;
    both->addWidget(words);
    both->addWidget(ends_);
    both->setSizes({3400, 6600});
    both->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    fillDock(this, both);
    widget()->setFocusProxy(list_);

    pause_.setSingleShot(true); // a burst of findings costs one list
    connect(&pause_, &QTimer::timeout, this, &FindingsDock::showList);
    connect(list_->selectionModel(), &QItemSelectionModel::currentChanged, this, &FindingsDock::showChosen);
    onChosen(list_, [this](const QModelIndex& /*row*/) {
        if (const auto* finding = chosen(); finding != nullptr && finding->place.path) {
            Q_EMIT placeChosen(finding->place);
        }
    });
    connect(ignore_, &QPushButton::clicked, this, &FindingsDock::ignore);
    connect(addLocalAction(list_, {}, "Copy Its Line for a File of Suppressions"), &QAction::triggered, this,
            [this] {
                QApplication::clipboard()->setText(chosen() != nullptr ? text(chosen()->suppress)
                                                                       : QString());
            });
    connect(session_, &Session::received, this, [this](const Event& event) {
        if (const auto* finding = std::get_if<event::Finding>(&event)) {
            take(*finding);
        }
    });
    connect(session_, &Session::settled, this, &FindingsDock::readCounts);
    connect(session_, &Session::currentMoved, this, &FindingsDock::followCurrent);
    connect(this, &QDockWidget::visibilityChanged, this, &FindingsDock::readCounts, Qt::QueuedConnection);
    connect(session_, &Session::ranksChanged, this, &FindingsDock::enable);
    connect(session_, &Session::progressed, this, &FindingsDock::enable);
    connect(session_, &Session::began, this, [this] {
        findings_.clear();
        limits_.clear();
        showList();
    });
}

void FindingsDock::take(const event::Finding& finding) {
    const auto known = std::ranges::find(findings_, finding.number, &event::Finding::number);
    (known != findings_.end() ? *known : findings_.emplace_back()) = finding;
    if (finding.severity == Severity::Error) { // it has stopped the job
        wanted_ = finding.number;
        show();
        raise();
    }
    pause_.start(0);
}

void FindingsDock::followCurrent() {
    const auto found = std::ranges::find_if(findings_, [this](const event::Finding& finding) {
        return standing(&finding).contains(session_->current().value_or(Rank{-1}));
    });
    if (found != findings_.end()) {
        wanted_ = found->number;
        pause_.start(0);
    }
}

// Repeats send no event, and nor do the limits.
void FindingsDock::readCounts() {
    if (inView(this) && session_->debugging()) {
        session_->ask(command::ListFindings{}, "all", this,
                      [this](const event::CommandResult& result, const reply::FindingList& list) {
                          if (result.ok) {
                              findings_ = list.findings;
                              limits_ = list.limits;
                              setHint(list_, text(result.message.value_or("")).contains("--check")
                                                 ? "No check is on. Tick them on the start page."
                                                 : text(result.message.value_or("")));
                              showList();
                          }
                      });
    }
}

void FindingsDock::showList() {
    const auto wanted = std::ranges::find(findings_, std::exchange(wanted_, std::nullopt).value_or(0),
                                          &event::Finding::number);
    const int row = wanted != findings_.end() ? static_cast<int>(wanted - findings_.begin())
                                              : std::max(list_->currentIndex().row(), 0);
    model_->setRows(findingRows(findings_, limits_));
    list_->setCurrentIndex(model_->index(row, 0, {}));
    setWindowTitle(findings_.empty() ? "Findings" : QString("Findings (%1)").arg(findings_.size()));
    showChosen();
}

const event::Finding* FindingsDock::chosen() const {
    const int row = list_->currentIndex().row();
    return row >= 0 && row < std::ssize(findings_) ? &findings_[row] : nullptr;
}

void FindingsDock::showChosen() {
    const auto* finding = chosen();
    const auto limit = list_->currentIndex().row() - std::ssize(findings_);
    enable();
    const auto whole = finding != nullptr                          ? text(encodeEvent(*finding))
                       : limit >= 0 && limit < std::ssize(limits_) ? text(limits_[limit])
                                                                   : QString();
    if (std::exchange(detailed_, whole) == whole) {
        return;
    }
    text_->setPlainText(finding != nullptr ? text(finding->text) : whole);
    while (ends_->count() > 0) {
        delete ends_->widget(0);
    }
    if (finding == nullptr) {
        return;
    }
    // With elements to show, the ends stand one above the other.
    auto* places = finding->elements ? new QSplitter(Qt::Vertical) : ends_;
    auto ends = finding->related;
    ends.insert(ends.begin(), {"found", finding->ranks, finding->place});
    for (const auto& end : ends) {
        auto* excerpt = new SourceExcerpt(*session_, end);
        places->addWidget(excerpt);
        connect(excerpt, &SourceExcerpt::chosen, this, [this](const Place& place, const RankSet& ranks) {
            if (!ranks.empty() && !ranks.contains(session_->current().value_or(Rank{-1}))) {
                session_->setCurrent(ranks.front());
            }
            Q_EMIT placeChosen(place);
        });
    }
    if (finding->elements) {
        ends_->addWidget(places);
        addElements(*finding->elements);
    }
    for (auto* splitter : {places, ends_}) {
        splitter->setSizes(QList<int>(splitter->count(), width()));
    }
}

void FindingsDock::addElements(const std::vector<ElementPair>& elements) {
    auto* model = new TreeModel({"Rank", "Element", "Now", "Saved", "Difference"});
    auto* table = named(makeTree(model, {}), "elements");
    model->setParent(table);
    model->setRows(elementRows(elements));
    table->setRootIsDecorated(false);
    table->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    table->header()->setStretchLastSection(false);
    table->header()->setToolTip("The first 32 elements that differ on each rank");
    for (int column = 0; column < model->columnCount({}); ++column) {
        table->header()->setSectionResizeMode(
            column, column == 2 || column == 3 ? QHeaderView::Stretch : QHeaderView::ResizeToContents);
    }
    ends_->addWidget(table);
}

RankSet FindingsDock::standing(const event::Finding* finding) const {
    RankSet ranks;
    for (const auto& [those, stop] : finding != nullptr ? session_->job().stops() : Groups<Stop>()) {
        ranks |= client::isStopAt(stop, *finding) ? those & finding->ranks : RankSet();
    }
    return ranks;
}

void FindingsDock::enable() {
    ignore_->setText(standing(chosen()).empty() ? "Ignore This Place from Now On"
                                                : "Ignore This Place and Continue");
    ignore_->setEnabled(chosen() != nullptr && !chosen()->explainsCrash() && session_->controlling());
}

void FindingsDock::ignore() {
    const bool resume = !standing(chosen()).empty();
    session_->perform({command::Suppress{chosen()->suppress}}, this,
                      [this, resume](const event::CommandResult& result) {
                          if (result.ok && resume) {
                              session_->perform({command::Resume{.background = true}});
                          } else if (result.ok) {
                              Q_EMIT session_->notice(Severity::Info, text(result.message.value_or("")));
                          }
                      });
}

} // namespace rankdbg::gui
