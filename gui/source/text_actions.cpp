#include "gui/source/text_actions.hpp"

#include "gui/look/icons.hpp"
#include "gui/look/widgets.hpp"
#include "gui/session/wording.hpp"
#include "gui/source/file_picker.hpp"
#include "gui/source/source_editor.hpp"
#include "gui/source/source_view.hpp"
#include "gui/variables/value_popup.hpp"

#include <QMenu>
#include <QToolTip>

namespace rankdbg::gui {
namespace {

// The element and then the whole. Of `(a + b).x`, the `x` alone would be another variable.
Words expressionsIn(const syntax::Designator& designator) {
    return !designator.rooted                       ? Words()
           : designator.element == designator.whole ? Words{designator.whole}
                                                    : Words{designator.element, designator.whole};
}

} // namespace

TextActions::TextActions(Session& session, Inspector& inspector, SourceView& view)
    : QObject(&view), session_(&session), view_(&view), popup_(new ValuePopup(session, inspector, &view)) {
    connect(popup_, &ValuePopup::arrayRequested, this, &TextActions::arrayRequested);
    connect(view_, &SourceView::frontChanged, popup_, &QWidget::hide);
    connect(view_, &SourceView::opened, this, [this](SourceEditor* editor) {
        connect(editor, &SourceEditor::hovered, this,
                [this](const syntax::Designator& designator, const QPoint& point) {
                    popup_->offer(expressionsIn(designator), point, false);
                });
        connect(editor, &SourceEditor::definitionRequested, this, &TextActions::goToDefinition);
        connect(editor, &SourceEditor::breakpointClicked, this, [this, editor](int line) {
            toggleBreakpoint(*session_, {editor->path(), line});
        });
        connect(editor, &SourceEditor::menuRequested, this,
                [this, editor](const QPoint& point) { showMenu(editor, point); });
    });
}

std::optional<syntax::Designator> TextActions::atCursor() const {
    return view_->editorInFront() != nullptr ? view_->editorInFront()->atCursor() : std::nullopt;
}

void TextActions::showValue() {
    if (const auto designator = atCursor()) {
        const auto* editor = view_->editorInFront();
        int line = 0;
        int column = 0;
        editor->getCursorPosition(&line, &column);
        popup_->offer(expressionsIn(*designator),
                      editor->viewport()->mapToGlobal(editor->textPoint(line + 1, column)), true);
    }
}

void TextActions::watch() {
    if (const auto designator = atCursor(); designator && designator->rooted) {
        session_->watch(text(designator->element));
    }
}

void TextActions::viewAsArray() {
    if (const auto designator = atCursor(); designator && designator->rooted) {
        Q_EMIT arrayRequested(text(designator->whole), false);
    }
}

void TextActions::findInFiles() {
    const auto designator = atCursor();
    Q_EMIT searchRequested(designator ? text(designator->name) : QString(), false);
}

void TextActions::goToDefinition() {
    const auto designator = atCursor();
    const auto here = view_->cursorLine();
    if (!designator || !here) {
        return;
    }
    const auto name = text(designator->name);
    session_->files().ask(
        command::FindDefinition{designator->name, here->path, here->line, designator->member}, this,
        [this, name](const event::CommandResult& result, const reply::Symbols& found) {
            const auto show = [this](const Place& place) {
                view_->showPlace(place);
                view_->takeKeyboard();
            };
            if (!result.ok) {
                Q_EMIT session_->notice(Severity::Warning, failureOf(result));
            } else if (found.symbols
                           .empty()) { // such as a macro, or a name of a library without debug information
                Q_EMIT searchRequested(name, true);
                QToolTip::showText(view_->mapToGlobal(view_->rect().center()),
                                   gui::toolTip("No definition of " + name +
                                                " is known. Search lists the lines that have it."),
                                   view_);
            } else if (found.symbols.size() == 1) {
                show({.line = found.symbols.front().line, .path = found.symbols.front().path});
            } else {
                pickAmong(view_, name, found.symbols, show);
            }
        });
}

void TextActions::showMenu(SourceEditor* editor, const QPoint& globalPoint) {
    const auto titled = [](const std::string& expression) {
        constexpr qsizetype longest = 48;
        return shorten(text(expression), longest).replace('&', "&&");
    };
    auto* menu = named(new QMenu(view_), "lineMenu");
    menu->setAttribute(Qt::WA_DeleteOnClose);
    if (session_->takesBreakpoints()) {
        addLineActions(*menu, *session_, {editor->path(), editor->cursorLine()});
        menu->addSeparator();
    }
    if (const auto designator = editor->atCursor()) {
        for (const auto& expression : session_->takesWatches() ? expressionsIn(*designator) : Words()) {
            menu->addAction(icon(Glyph::Add), "Watch " + titled(expression), this,
                            [this, expression] { session_->watch(text(expression)); });
        }
        if (const auto whole = designator->whole; designator->rooted && session_->debugging()) {
            menu->addAction(icon(Glyph::Heat), "View " + titled(whole) + " as Array", this,
                            &TextActions::viewAsArray);
            menu->addAction("View It Beside the Other Arrays", this,
                            [this, whole] { Q_EMIT arrayRequested(text(whole), true); });
        }
        menu->addSeparator();
        menu->addAction("Go to Definition\tF12", this, &TextActions::goToDefinition);
        menu->addAction(icon(Glyph::Zoom), "Find " + titled(designator->name) + " in Files", this,
                        [this, name = text(designator->name)] { Q_EMIT searchRequested(name, true); });
        menu->addSeparator();
    }
    menu->addAction("Copy\tCtrl+C", editor, &SourceEditor::copy)->setEnabled(editor->hasSelectedText());
    menu->popup(globalPoint);
}

} // namespace rankdbg::gui
