#include "gui/source/find_bar.hpp"

#include "gui/look/icons.hpp"
#include "gui/look/widgets.hpp"
#include "gui/session/wording.hpp"
#include "gui/source/source_editor.hpp"

#include <QAction>
#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QToolButton>

namespace rankdbg::gui {

std::pair<QAction*, QAction*> addSearchOptions(QWidget* owner, const char* caseName, const char* wordsName) {
    auto* matchCase = addToggle(owner, {}, "Case", caseName);
    matchCase->setShortcut(QKeySequence("Alt+C"));
    matchCase->setToolTip("Match capital and small letters (Alt+C)");
    auto* words = addToggle(owner, {}, "Words", wordsName);
    words->setShortcut(QKeySequence("Alt+W"));
    words->setToolTip("Match whole words only (Alt+W)");
    return {matchCase, words};
}

FindBar::FindBar(std::function<SourceEditor*()> editor)
    : editor_(std::move(editor)), field_(named(new QLineEdit, "find")),
      outcome_(named(mutedLabel(), "found")), options_(addSearchOptions(this, "findCase", "findWords")) {
    field_->setPlaceholderText("Text to find, or :41 for a line");
    auto* previous =
        addLocalAction(this, icon(Glyph::Up), "Previous (Shift+F3)", Qt::ShiftModifier | Qt::Key_Return);
    auto* next = addLocalAction(this, icon(Glyph::Down), "Next (F3)", Qt::Key_Return);
    auto* close = addLocalAction(this, icon(Glyph::Close), "Close (Esc)", Qt::Key_Escape);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 0, 0);
    row->addWidget(controlRow({field_, outcome_, toolButton(options_.first), toolButton(options_.second),
                               toolButton(previous), toolButton(next), toolButton(close)}));
    hide();

    connect(field_, &QLineEdit::textEdited, this, [this] { find(Move::FromHere); });
    for (auto* option : {options_.first, options_.second}) {
        connect(option, &QAction::toggled, this, [this] { find(Move::FromHere); });
    }
    connect(previous, &QAction::triggered, this, [this] { findNext(false); });
    connect(next, &QAction::triggered, this,
            [this, close] { field_->text().startsWith(':') ? close->trigger() : findNext(true); });
    connect(close, &QAction::triggered, this, [this] {
        hide();
        if (auto* shown = editor_()) {
            shown->highlight({}, false, false);
            shown->setFocus();
        }
    });
}

void FindBar::begin(const QString& typed) {
    show();
    field_->setFocus();
    field_->setText(typed.isEmpty() ? field_->text() : typed);
    if (typed != ":") {
        field_->selectAll();
    }
    recount();
}

void FindBar::findNext(bool forward) {
    field_->text().isEmpty() ? begin({}) : find(forward ? Move::Next : Move::Previous);
}

void FindBar::recount() {
    if (auto* editor = editor_()) {
        isVisible() ? find(Move::None) : static_cast<void>(editor->highlight({}, false, false));
    }
}

void FindBar::find(Move move) {
    auto* editor = editor_();
    const auto wanted = field_->text();
    if (editor == nullptr) {
        return;
    }
    const bool isLine = wanted == ":" || (wanted.startsWith(':') && wanted.mid(1).toInt() > 0);
    const auto matches = editor->highlight(isLine ? QString() : wanted, options_.first->isChecked(),
                                           options_.second->isChecked());
    setTone(field_, matches.empty() && !isLine && !wanted.isEmpty() ? "wrong" : "");
    if (matches.empty()) {
        outcome_->setText(isLine || wanted.isEmpty() ? "" : "Not found");
        if (isLine && wanted != ":" && move != Move::None) {
            editor->reveal(wanted.mid(1).toInt());
        }
        return;
    }
    const auto from = editor->SendScintilla(move == Move::Next ? QsciScintilla::SCI_GETSELECTIONEND
                                                               : QsciScintilla::SCI_GETSELECTIONSTART);
    const auto ahead =
        std::ranges::lower_bound(matches, from, {}, &std::pair<long, long>::first) - matches.begin();
    const auto chosen =
        (ahead + std::ssize(matches) - (move == Move::Previous ? 1 : 0)) % std::ssize(matches);
    if (move == Move::None) {
        outcome_->setText(counted(std::ssize(matches), "match"));
        return;
    }
    editor->select(matches[chosen].first, matches[chosen].second);
    outcome_->setText(QString("%L1 of %L2").arg(chosen + 1).arg(matches.size()));
}

} // namespace rankdbg::gui
