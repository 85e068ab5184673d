#include "gui/checks/heap_dock.hpp"

#include "gui/look/widgets.hpp"
#include "gui/models/check_rows.hpp"
#include "gui/session/background.hpp"
#include "gui/session/wording.hpp"

#include <QAction>
#include <QComboBox>
#include <QLabel>
#include <QToolButton>
#include <QTreeView>

namespace rankdbg::gui {
namespace {

constexpr const char* noHeapHint =
    "With Memory ticked under Checks on the start page, the heap in use appears here.";

} // namespace

HeapDock::HeapDock(Session& session)
    : QDockWidget("Heap"), session_(&session),
      model_(new TreeModel({"Allocated", "In use", "Blocks", "Growth", ""})),
      tree_(named(makeTree(model_, noHeapHint), "heap")), order_(named(new QComboBox, "heapOrder")),
      remark_(named(plainLabel(), "heapRemark")) {
    setObjectName("heapDock");
    model_->setParent(this);
    tree_->setColumnWidth(0, 48 * fontMetrics().horizontalAdvance('0'));
    order_->addItems({"By line", "By rank"});
    remark_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* again = named(addLocalAction(this, {}, "Read Now"), "readHeap");
    again->setToolTip("Growth counts from one reading to the next");
    auto* leaks = named(addLocalAction(this, {}, "Find Leaks"), "findLeaks");
    fillDock(this, tree_, {stacked({remark_}, remark_), order_, toolButton(again), toolButton(leaks)});
    widget()->setFocusProxy(tree_);

    onChosen(tree_, [this](const QModelIndex& row) {
        if (const auto place = model_->placeAt(row)) {
            Q_EMIT placeChosen(*place);
        }
    });
    const auto readAnew = [this] {
        stale_ = true;
        read();
    };
    connect(again, &QAction::triggered, this, readAnew);
    connect(session_, &Session::settled, this, readAnew);
    connect(this, &QDockWidget::visibilityChanged, this, &HeapDock::read, Qt::QueuedConnection);
    connect(order_, &QComboBox::currentIndexChanged, this, &HeapDock::showUse);
    connect(leaks, &QAction::triggered, this, [this] {
        session_->perform({command::FindLeaks{}}, this, [this](const event::CommandResult& result) {
            if (result.ok) {
                Q_EMIT session_->notice(Severity::Info,
                                        valuesByRank(client::replyOf<reply::Values>(result).groups));
                Q_EMIT leaksFound();
            }
        });
    });
    connect(session_, &Session::progressed, this, [=, this] {
        again->setEnabled(session_->controlling());
        leaks->setEnabled(session_->controlling());
    });
    connect(session_, &Session::began, this, [this] {
        use_.reset();
        remark_->clear();
        model_->setRows({});
        setHint(tree_, session_->launch().target == Target::NewJob
                           ? noHeapHint
                           : "The heap is known only in a job that was launched with the check of memory.");
    });
}

void HeapDock::read() {
    if (inView(this) && session_->controlling() && session_->job().anyLives() &&
        std::exchange(stale_, false)) {
        session_->askShared({command::ShowHeap{}, "all"}, this, [this](const client::SharedResult& result) {
            use_ = result;
            remark_->setText(text(result->message.value_or("")).simplified());
            remark_->setToolTip(gui::toolTip(text(result->message.value_or(""))));
            setHint(tree_, result->ok ? "The program's own code has allocated nothing." : failureOf(*result));
            showUse();
        });
    }
}

void HeapDock::showUse() {
    if (!use_) {
        return;
    }
    const auto build = [use = use_, byRank = order_->currentIndex() == 1] {
        return std::make_shared<TreeRows>(heapRows(client::replyOf<reply::Heap>(*use).groups, byRank));
    };
    inBackground(this, build, [this, use = use_](const std::shared_ptr<TreeRows>& rows) {
        if (use == use_) {
            model_->setRows(std::move(*rows));
        }
    });
}

} // namespace rankdbg::gui
