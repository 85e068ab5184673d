#include "gui/window/focus_bar.hpp"

#include "gui/look/icons.hpp"
#include "gui/look/widgets.hpp"
#include "gui/session/wording.hpp"

#include <QAction>
#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QSpinBox>
#include <QToolButton>

namespace rankdbg::gui {

FocusBar::FocusBar(Session& session)
    : session_(&session), focus_(named(new QComboBox, "groups")),
      current_(named(new QSpinBox, "currentRank")) {
    const int digit = fontMetrics().horizontalAdvance('0');
    focus_->setEditable(true);
    focus_->setInsertPolicy(QComboBox::NoInsert);
    focus_->setCompleter(nullptr);
    focus_->setFixedWidth(16 * digit);
    focus_->lineEdit()->setObjectName("focus");
    focus_->setToolTip("The ranks that the run controls move: all, a group, or a set such as 0-3,7 (Ctrl+L)");
    current_->setFixedWidth(9 * digit);
    current_->setKeyboardTracking(false);
    current_->setToolTip(
        "The rank whose line, stack and variables are shown (Ctrl+R; Alt+Left and Alt+Right)");
    auto* all = named(new QAction("All", this), "focusAll");
    all->setToolTip("Focus all ranks (Ctrl+Shift+A)");
    auto* name = named(new QAction(icon(Glyph::Group), "Name a Group…", this), "nameGroup");
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 0, 0);
    row->addWidget(controlRow(
        {plainLabel("Focus"), focus_, toolButton(all), toolButton(name), plainLabel("  Rank"), current_}));
    row->itemAt(0)->widget()->layout()->setContentsMargins(4, 0, 4, 0);
    setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    showGroups();

    connect(all, &QAction::triggered, this, [this] { session_->setFocus({}); });
    connect(name, &QAction::triggered, this, &FocusBar::nameGroup);
    connect(focus_->lineEdit(), &QLineEdit::returnPressed, this, &FocusBar::requestFocus);
    connect(focus_, &QComboBox::activated, this, &FocusBar::requestFocus);
    connect(current_, &QSpinBox::valueChanged, this, [this](int rank) {
        const auto& job = session_->job();
        job.ranks.contains({rank}) ? session_->setCurrent({rank})
                                   : stepCurrent(Rank{rank} < session_->current() ? -1 : 1);
    });
    connect(session_, &Session::progressed, this, [this] { setEnabled(session_->debugging()); });
    connect(session_, &Session::settingsChanged, this, &FocusBar::showFocus);
    connect(session_, &Session::groupsChanged, this, &FocusBar::showGroups);
    connect(session_, &Session::currentMoved, this, [this] { stepCurrent(0); });
}

void FocusBar::editFocus() {
    focus_->setFocus();
    focus_->lineEdit()->selectAll();
}

void FocusBar::editCurrent() {
    current_->setFocus();
    current_->selectAll();
}

void FocusBar::stepCurrent(int step) {
    const auto& job = session_->job();
    const int now = session_->current().value_or(Rank{}).value;
    const auto beyond = step > 0 ? job.ranks - RankSet::firstN(now + 1) : job.ranks & RankSet::firstN(now);
    if (step != 0 && !beyond.empty()) {
        session_->setCurrent(step > 0 ? beyond.front() : Rank{client::spanOf(beyond) - 1});
        return;
    }
    const QSignalBlocker quiet(current_);
    current_->setRange(0, std::max(client::spanOf(job.ranks) - 1, 0));
    current_->setValue(now);
}

void FocusBar::showFocus() {
    constexpr qsizetype longestSet = 200;
    const auto& job = session_->job();
    const bool all = job.focus == job.ranks;
    auto shown = all ? "all" : rankLabel(job.focus, longestSet);
    for (const auto& [ranks, name] : session_->groups()) {
        shown = !all && ranks == job.focus ? text(name.value) : shown;
    }
    focus_->setCurrentIndex(focus_->findText(shown));
    focus_->setEditText(shown);
    focus_->lineEdit()->setCursorPosition(0);
    setTone(focus_, all ? "" : "narrowed"); // so that nobody wonders why the others do not move
}

void FocusBar::showGroups() {
    focus_->clear();
    focus_->addItem("all");
    for (const auto& [ranks, name] : session_->groups()) {
        focus_->addItem(text(name.value));
        focus_->setItemData(focus_->count() - 1, gui::toolTip(capitalize(rankPhrase(ranks))),
                            Qt::ToolTipRole);
    }
    showFocus();
}

void FocusBar::requestFocus() {
    const auto typed = focus_->currentText().trimmed();
    session_->perform({command::Focus{typed.isEmpty() ? "all" : typed.toStdString()}}, this,
                      [this](const event::CommandResult& result) {
                          if (!result.ok) { // it stays in the field, to be mended
                              setTone(focus_, "wrong");
                          }
                      });
}

void FocusBar::nameGroup() {
    auto* dialog = named(new QDialog(window()), "groupDialog");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Name a Group");
    dialog->setMinimumWidth(56 * fontMetrics().horizontalAdvance('0'));
    auto* name = named(new QLineEdit, "groupName");
    auto* condition = named(new QLineEdit, "groupCondition");
    condition->setPlaceholderText("All of them; or a condition, such as nx < 128");
    auto* problem = named(plainLabel(), "problem");
    problem->setWordWrap(true);
    setTone(problem, "danger");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    auto* form = new QFormLayout(dialog);
    form->addRow("&Name", name);
    form->addRow("Ranks", plainLabel("The focus: " + rankPhrase(session_->job().focus)));
    form->addRow("&Only if", condition);
    form->addRow(problem);
    form->addRow(buttons);
    connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    connect(buttons, &QDialogButtonBox::accepted, dialog, [=, this] {
        command::NameGroup group{name->text().trimmed().toStdString()};
        const auto test = condition->text().trimmed().toStdString();
        (test.empty() ? group.set : group.condition) = test.empty() ? session_->job().focus.toString() : test;
        session_->ask({group}, dialog, [=, this](const event::CommandResult& result) {
            problem->setText(failureOf(result));
            if (result.ok) {
                session_->perform({command::Focus{group.group}});
                dialog->accept();
            }
        });
    });
    dialog->open();
}

} // namespace rankdbg::gui
