#include "gui/variables/value_popup.hpp"

#include "gui/look/widgets.hpp"
#include "gui/session/wording.hpp"

#include <QApplication>
#include <QBoxLayout>
#include <QLabel>
#include <QMouseEvent>
#include <QTreeView>

namespace rankdbg::gui {
namespace {

// Most words are no variables, and that is no news. A subscript out of bounds is.
bool isData(const Variable& variable, Rank rank) {
    const auto* own = client::valueOf(variable.groups, rank);
    return own != nullptr && (*own || own->error().kind == ErrorKind::Unavailable ||
                              own->error().kind == ErrorKind::OptimisedOut);
}

} // namespace

ValuePopup::ValuePopup(Session& session, Inspector& inspector, QWidget* parent)
    : QFrame(parent), session_(&session), inspector_(&inspector),
      tree_(new VariableTree(session, inspector, "hover", {})), ranks_(named(mutedLabel(), "hoverRanks")) {
    setTone(this, "popup");
    tree_->view()->setHeaderHidden(true);
    ranks_->setContentsMargins(18, 2, 4, 3);
    ranks_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(1, 1, 1, 1);
    column->setSpacing(0);
    column->addWidget(tree_->view(), 1);
    column->addWidget(ranks_);
    tree_->view()->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    hide();

    connect(addLocalAction(this, {}, {}, Qt::Key_Escape), &QAction::triggered, this, &QWidget::hide);
    connect(tree_, &VariableTree::arrayRequested, this, &ValuePopup::arrayRequested);
    connect(&tree_->model(), &VariableModel::rowsInserted, this, &ValuePopup::fit, Qt::QueuedConnection);
    connect(&tree_->model(), &VariableModel::rowsRemoved, this, &ValuePopup::fit, Qt::QueuedConnection);
    connect(session_, &Session::currentMoved, this, &QWidget::hide);
    connect(session_, &Session::ranksChanged, this,
            [this] { setVisible(isVisible() && session_->currentStop() != nullptr); });
    connect(inspector_, &Inspector::refreshDue, this, [this] {
        if (isVisible()) { // after an edit
            read();
        }
    });
}

void ValuePopup::offer(const Words& expressions, const QPoint& globalPoint, bool asked) {
    if (!session_->debugging() || session_->currentStop() == nullptr || expressions.empty() ||
        (isVisible() && !asked && (asked_ || expressions == expressions_))) {
        return;
    }
    hide();
    expressions_ = expressions;
    anchor_ = parentWidget()->mapFromGlobal(globalPoint);
    asked_ = asked;
    tree_->model().clear();
    read();
}

void ValuePopup::read() {
    auto context = tree_->context();
    session_->askAtStop(
        command::Inspect{expressions_}, context.compared, this,
        [this, context, expressions = expressions_](const client::SharedResult& result) mutable {
            auto variables = variablesOf(client::replyOf<reply::Locals>(*result), context);
            std::erase_if(variables,
                          [&](const Variable& one) { return !asked_ && !isData(one, context.rank); });
            auto rows = VariableModel::rowsOf(variables, context);
            std::ranges::sort(rows, std::greater(), [](const auto& row) { return row.expression.size(); });
            if (expressions != expressions_ || rows.empty()) {
                return;
            }
            // The text under the pointer may be another function's, with variables of the same names.
            const bool listsOthers = rows.front().differs && !rows.front().expandable;
            ranks_->setText(
                "In " + text(context.function).section('(', 0, 0).section("::", -1) +
                (listsOthers ? ":  " + rows.front().others : ", on " + rankPhrase(RankSet(context.rank))));
            tree_->show(std::move(rows), context);
            fit();
            show();
            raise();
        });
}

void ValuePopup::fit() {
    constexpr qsizetype widest = 92;
    const auto* view = tree_->view();
    int rows = 0;
    qsizetype longest = 0;
    for (auto row = tree_->model().index(0, 0, {}); row.isValid(); row = view->indexBelow(row)) {
        const auto& shown = tree_->model().rowAt(row);
        ++rows;
        longest = std::max({longest, shown.name.size(), shown.type.size(), shown.value.size(),
                            shown.expandable ? widest : 0});
    }
    const auto digits = std::min(std::max(4 * longest + 8, ranks_->text().size() + 6), widest);
    const auto room = parentWidget()->rect();
    const int line = fontMetrics().height();
    const int below = room.bottom() - anchor_.y() - line;
    const int above = anchor_.y() - line;
    const int wanted = rows * view->sizeHintForRow(0) + 2 + ranks_->sizeHint().height();
    // It keeps its side as it grows, or it would leave the pointer behind.
    const bool under = isVisible() ? y() > anchor_.y() : below >= std::min(above, 12 * line);
    const QSize size(
        std::min(static_cast<int>(digits) * fontMetrics().horizontalAdvance('0'), room.width() - 8),
        std::min(wanted, under ? below : above));
    const int left = std::clamp(anchor_.x() - 2 * line, 4, std::max(room.right() - size.width(), 4));
    setGeometry(
        {QPoint(left, under ? anchor_.y() + line * 2 / 3 : anchor_.y() - line * 2 / 3 - size.height()),
         size});
}

void ValuePopup::showEvent(QShowEvent* /*shown*/) {
    qApp->installEventFilter(this);
    keyboard_ = window()->focusWidget();
    if (asked_) {
        tree_->view()->setFocus();
    }
}

void ValuePopup::hideEvent(QHideEvent* /*hidden*/) {
    qApp->removeEventFilter(this);
    if (keyboard_ && isAncestorOf(window()->focusWidget())) {
        keyboard_->setFocus();
    }
}

bool ValuePopup::eventFilter(QObject* watched, QEvent* happened) {
    const auto* widget = qobject_cast<QWidget*>(watched);
    const auto type = happened->type();
    // An event that the tree passes up to the window is not one from outside.
    if (widget == nullptr || isAncestorOf(widget) || widget->window() != window() ||
        widget->isAncestorOf(this)) {
        return false;
    }
    if (type == QEvent::KeyPress || type == QEvent::MouseButtonPress || type == QEvent::Wheel) {
        hide();
    } else if (type == QEvent::MouseMove && !isAncestorOf(window()->focusWidget())) {
        const int slack = fontMetrics().height();
        const auto at =
            parentWidget()->mapFromGlobal(static_cast<QMouseEvent*>(happened)->globalPosition().toPoint());
        setVisible(geometry().marginsAdded({slack, slack, slack, slack}).contains(at));
    }
    return false;
}

} // namespace rankdbg::gui
