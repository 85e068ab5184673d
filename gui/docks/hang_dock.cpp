#include "gui/docks/hang_dock.hpp"

#include "base/text.hpp"
#include "gui/docks/wait_graph.hpp"
#include "gui/look/icons.hpp"
#include "gui/look/widgets.hpp"
#include "gui/models/hang_model.hpp"
#include "gui/session/wording.hpp"

#include <QAction>
#include <QHeaderView>
#include <QLabel>
#include <QPlainTextEdit>
#include <QSplitter>
#include <QTabWidget>
#include <QToolButton>
#include <QTreeView>

namespace rankdbg::gui {
namespace {

constexpr const char* invitation = "Is the job not moving? Ask why: it stops no rank.";

} // namespace

HangDock::HangDock(Session& session)
    : QDockWidget("Hangs"), session_(&session), verdict_(named(plainLabel(invitation), "verdict")),
      causes_(named(new QPlainTextEdit, "causes")), tabs_(named(new QTabWidget, "hangLists")),
      graph_(named(new WaitGraph, "waitGraph")) {
    setObjectName("hangDock");
    auto heavy = font();
    heavy.setBold(true);
    verdict_->setFont(heavy);
    verdict_->setIndent(3);
    verdict_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    causes_->setReadOnly(true);
    causes_->setFrameShape(QFrame::NoFrame);
    causes_->setFixedHeight(3 * fontMetrics().lineSpacing() + 10);
    causes_->hide();
    tabs_->setDocumentMode(true);
    addList("Who Waits", "waits", "What each rank waits for appears here.");
    addList("Message Queues", "queues", "No send, receive or collective is pending.");
    addList("Recent Calls", "recentCalls", "The current rank's last MPI calls appear here.");
    auto* again = named(addLocalAction(this, icon(Glyph::Why), "Ask Now"), "askWhy");
    auto* button = toolButton(again);
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    auto* left = stacked({controlRow({stacked({verdict_}, verdict_), button}), causes_, tabs_}, tabs_);
    auto* both = new QSplitter;
    both->addWidget(left);
    both->addWidget(graph_);
    both->setSizes({6200, 3800});
    both->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    fillDock(this, both);
    widget()->setFocusProxy(trees_.front());

    connect(again, &QAction::triggered, this, &HangDock::diagnose);
    connect(graph_, &WaitGraph::chosen, this, &HangDock::choose);
    connect(tabs_, &QTabWidget::currentChanged, this,
            [this](int list) { readMessages(static_cast<List>(list)); });
    connect(session_, &Session::currentMoved, this, [this] {
        if (tabs_->currentIndex() == Recent && inView(this)) {
            readMessages(Recent);
        }
    });
    connect(session_, &Session::received, this, &HangDock::receive);
    connect(session_, &Session::progressed, again,
            [this, again] { again->setEnabled(session_->debugging()); });
    connect(session_, &Session::began, this, [this] {
        asked_ = diagnosed_ = false;
        showDiagnosis({.text = invitation});
        models_[Queues]->show(event::Queues());
        models_[Recent]->show(event::Queues());
    });
}

void HangDock::addList(const QString& title, const char* name, const QString& hint) {
    auto* model = new HangModel(models_.isEmpty() ? HangModel::Waits : HangModel::Messages);
    model->setParent(this);
    auto* tree = named(makeTree(model, hint), name);
    tree->setRootIsDecorated(false);
    tree->header()->setStretchLastSection(false);
    models_.append(model);
    trees_.append(tree);
    tabs_->addTab(tree, title);
    const auto go = [this, model](const QModelIndex& row) {
        if (const auto* entry = model->entryAt(row)) {
            choose(Place(entry->value), RankSet(entry->ranks));
        }
    };
    connect(tree, &QTreeView::clicked, this, go);
    connect(tree, &QTreeView::activated, this, go);
    connect(addLocalAction(tree, {}, "Focus These Ranks"), &QAction::triggered, this, [this, model, tree] {
        if (const auto* entry = model->entryAt(tree->currentIndex())) {
            session_->setFocus(entry->ranks);
        }
    });
}

void HangDock::diagnose() {
    show();
    raise();
    if (!session_->debugging() || std::exchange(asked_, true)) {
        return;
    }
    verdict_->setText("Looking at every rank…");
    setTone(verdict_, "muted");
    session_->ask({command::Why{}}, this, [this](const event::CommandResult& result) {
        asked_ = false;
        if (!result.ok) {
            verdict_->setText(failureOf(result));
        }
    });
}

void HangDock::readMessages(List list) {
    const auto current = session_->current();
    if (list == Waits || !session_->debugging() || !current) {
        return;
    }
    session_->ask({command::Queues{list == Recent}, list == Recent ? RankSet(*current).toString() : "all"},
                  this, [this, list](const event::CommandResult& result) {
                      const auto queues = result.ok
                                              ? std::exchange(queues_, std::nullopt).value_or(event::Queues())
                                              : event::Queues();
                      models_[list]->show(queues);
                      setHint(trees_[list], result.ok ? text(queues.text).trimmed() : failureOf(result));
                      fitColumns(list);
                  });
}

void HangDock::receive(const Event& event) {
    if (const auto* queues = std::get_if<event::Queues>(&event)) {
        queues_ = *queues;
    } else if (const auto* diagnosis = std::get_if<event::Diagnosis>(&event)) {
        diagnosed_ = true;
        showDiagnosis(*diagnosis);
        readMessages(Queues);
        if (diagnosis->verdict == Verdict::Deadlock && !asked_) { // the session found it by itself
            show();
            raise();
        }
    } else if (std::holds_alternative<event::Running>(event) && std::exchange(diagnosed_, false)) {
        verdict_->setText("Before ranks were resumed: " + verdict_->text());
        setTone(verdict_, "muted");
    }
}

void HangDock::showDiagnosis(const event::Diagnosis& diagnosis) {
    constexpr qsizetype longestCauses = 5000;
    verdict_->setText(text(diagnosis.text.substr(0, diagnosis.text.find('\n'))));
    verdict_->setToolTip(gui::toolTip(verdict_->text()));
    setTone(verdict_, diagnosis.verdict == Verdict::Deadlock ? "danger" : "");
    causes_->setPlainText(shorten(text(join(diagnosis.causes, "\n")), longestCauses));
    causes_->setVisible(!diagnosis.causes.empty());
    models_[Waits]->show(diagnosis);
    fitColumns(Waits);
    graph_->show(diagnosis.groups);
}

void HangDock::fitColumns(List list) {
    for (int column = 0; column < models_[list]->columnCount({}); ++column) {
        trees_[list]->resizeColumnToContents(column);
        trees_[list]->setColumnWidth(column, trees_[list]->columnWidth(column) + 6);
    }
}

void HangDock::choose(const Place& place, const RankSet& ranks) {
    if (const auto current = session_->current(); !current || !ranks.contains(*current)) {
        session_->setCurrent(ranks.front());
    }
    if (place.path) {
        Q_EMIT placeChosen(place);
    }
}

} // namespace rankdbg::gui
