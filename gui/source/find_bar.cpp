#include "gui/source/find_bar.hpp"

#include "gui/look/icons.hpp"
#include "gui/look/widgets.hpp"
#include "gui/source/source_editor.hpp"

#include <QAction>
#include <QBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QToolButton>

namespace rankdbg::gui {

FindBar::FindBar(std::function<SourceEditor*()> editor)
    : editor_(std::move(editor)), field_(named(new QLineEdit, "find")),
      outcome_(named(mutedLabel(), "found")) {
    field_->setPlaceholderText("Text to find, or :41 for a line");
    auto* previous =
        addLocalAction(this, icon(Glyph::Up), "Previous (Shift+F3)", Qt::ShiftModifier | Qt::Key_Return);
    auto* next = addLocalAction(this, icon(Glyph::Down), "Next (F3)", Qt::Key_Return);
    auto* close = addLocalAction(this, icon(Glyph::Close), "Close (Esc)", Qt::Key_Escape);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 0, 0);
    row->addWidget(controlRow({field_, outcome_, toolButton(previous), toolButton(next), toolButton(close)}));
    hide();

    connect(field_, &QLineEdit::textEdited, this, [this] { find(true, false); });
    connect(previous, &QAction::triggered, this, [this] { findNext(false); });
    connect(next, &QAction::triggered, this,
            [this, close] { field_->text().startsWith(':') ? close->trigger() : findNext(true); });
    connect(close, &QAction::triggered, this, [this] {
        hide();
        if (auto* shown = editor_()) {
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
}

void FindBar::findNext(bool forward) {
    field_->text().isEmpty() ? begin({}) : find(forward, true);
}

void FindBar::find(bool forward, bool pastSelection) {
    auto* editor = editor_();
    const auto wanted = field_->text();
    if (editor == nullptr) {
        return;
    }
    bool found = true;
    if (const int line = wanted.mid(1).toInt(); wanted.startsWith(':') && line > 0) {
        editor->reveal(line);
    } else if (!wanted.isEmpty() && wanted != ":") {
        const auto from =
            editor->SendScintilla(forward && pastSelection ? QsciScintilla::SCI_GETSELECTIONEND
                                                           : QsciScintilla::SCI_GETSELECTIONSTART);
        int row = 0;
        int column = 0;
        editor->lineIndexFromPosition(static_cast<int>(from), &row, &column);
        // A capital letter asks for that very spelling. Fortran's names have none of their own.
        found =
            editor->findFirst(wanted, false, wanted != wanted.toLower(), false, true, forward, row, column);
    }
    setTone(field_, found ? "" : "wrong");
    outcome_->setText(found ? "" : "Not found");
}

} // namespace rankdbg::gui
