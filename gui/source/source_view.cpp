#include "gui/source/source_view.hpp"

#include "gui/client/wording.hpp"
#include "gui/look/icons.hpp"
#include "gui/look/widgets.hpp"
#include "gui/source/file_picker.hpp"
#include "gui/source/source_editor.hpp"
#include "model/stack_tree.hpp"
#include "model/text.hpp"

#include <QBoxLayout>
#include <QLabel>
#include <QMenu>
#include <QTabBar>
#include <QTabWidget>
#include <QToolButton>

namespace rankdbg::gui {

SourceView::SourceView(Session& session)
    : session_(&session), tabs_(named(new QTabWidget, "sources")), note_(named(mutedLabel(), "sourceNote")) {
    tabs_->setDocumentMode(true);
    tabs_->setMovable(true);
    note_->setWordWrap(true);
    note_->setAlignment(Qt::AlignCenter);
    note_->setMargin(8);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addWidget(note_);
    column->addWidget(tabs_, 1);
    explain({});

    connect(session_, &Session::began, this, [this] {
        while (tabs_->count() > 0) {
            delete tabs_->widget(0); // the next job may have been built from newer files
        }
        frame_.reset();
        explain({});
    });
    connect(session_, &Session::ranksChanged, this, [this] {
        if (frame_ && !(frame_->ranks - session_->picture().inState(RankState::Stopped)).empty()) {
            frame_.reset();
        }
        markAll();
    });
    connect(session_, &Session::settingsChanged, this, &SourceView::markAll);
    connect(session_, &Session::breakpointsChanged, this, &SourceView::markAll);
    connect(session_, &Session::currentMoved, this, &SourceView::followCurrent);
}

void SourceView::followCurrent() {
    const auto& picture = session_->picture();
    if (frame_ && picture.current && frame_->ranks.contains(*picture.current)) {
        showPlace(frame_->value);
    } else if (const auto* stop = picture.currentStop()) {
        showPlace(stop->value.stop.place);
    }
}

void SourceView::showPlace(const Place& place) {
    if (!place.path) {
        explain("There is no source for " + text(describe(place)) + ": it was built without -g.");
        return;
    }
    auto* editor = editorFor(*place.path);
    if (editor == nullptr) {
        explain(text(baseName(*place.path)) + " cannot be read now that the session has ended.");
        return;
    }
    explain({});
    tabs_->setCurrentWidget(editor);
    if (place.line) {
        editor->reveal(*place.line);
    }
}

void SourceView::showFrame(const Place& place, const RankSet& ranks) {
    frame_ = {ranks, place};
    markAll();
    showPlace(place);
}

void SourceView::chooseFile() {
    pickSourceFile(this, *session_, [this](const std::string& path) {
        showPlace({.path = path});
        if (auto* editor = tabs_->currentWidget()) {
            editor->setFocus();
        }
    });
}

std::optional<SourceLine> SourceView::cursorLine() const {
    const auto* editor = editorAt(tabs_->currentIndex());
    return editor != nullptr ? std::optional(SourceLine{editor->path(), editor->cursorLine()}) : std::nullopt;
}

SourceEditor* SourceView::editorAt(int tab) const {
    return qobject_cast<SourceEditor*>(tabs_->widget(tab));
}

SourceEditor* SourceView::editorFor(const std::string& path) {
    for (int tab = 0; tab < tabs_->count(); ++tab) {
        if (editorAt(tab)->path() == path) {
            return editorAt(tab);
        }
    }
    if (session_->phase() != Phase::Debugging) {
        return nullptr;
    }
    auto* editor = new SourceEditor(path);
    const int tab = tabs_->addTab(editor, text(baseName(path)).replace('&', "&&"));
    tabs_->setTabToolTip(tab, gui::toolTip(text(path)));
    auto* close = addLocalAction(editor, icon(Glyph::Close), "Close File", QKeySequence::Close);
    auto* button = toolButton(close);
    button->setFixedSize(18, 18);
    tabs_->tabBar()->setTabButton(tab, QTabBar::RightSide, button);

    connect(close, &QAction::triggered, this, [this, editor] {
        tabs_->removeTab(tabs_->indexOf(editor));
        editor->deleteLater();
        explain({});
    });
    connect(editor, &SourceEditor::breakpointClicked, this, [this, path](int line) {
        toggleBreakpoint(*session_, {path, line});
    });
    connect(editor, &SourceEditor::menuRequested, this,
            [this, editor](const QPoint& point) { showMenu(editor, point); });
    read(editor);
    return editor;
}

void SourceView::read(SourceEditor* editor) {
    session_->ask({command::ReadSource{editor->path()}}, editor,
                  [this, editor](const event::CommandResult& result) {
                      if (result.sources && !result.sources->empty()) {
                          editor->setSource(result.sources->front());
                          editor->mark(session_->picture(), frame_);
                          return;
                      }
                      tabs_->removeTab(tabs_->indexOf(editor));
                      editor->deleteLater();
                      explain(failureOf(result));
                  });
}

void SourceView::markAll() {
    for (int tab = 0; tab < tabs_->count(); ++tab) {
        editorAt(tab)->mark(session_->picture(), frame_);
    }
}

void SourceView::explain(const QString& whyNoSource) {
    const bool empty = tabs_->count() == 0;
    const QString hint = "Open a source file with Ctrl+O, or break in a function with Ctrl+B.";
    note_->setText(empty ? (whyNoSource + "\n\n" + hint).trimmed() : whyNoSource);
    note_->setVisible(!note_->text().isEmpty());
    tabs_->setVisible(!empty);
    layout()->activate(); // a new editor must know its height before it can centre a line
}

void SourceView::showMenu(SourceEditor* editor, const QPoint& globalPoint) {
    constexpr qsizetype longestTitle = 40;
    auto* menu = named(new QMenu(this), "lineMenu");
    menu->setAttribute(Qt::WA_DeleteOnClose);
    if (session_->debugging()) {
        addLineActions(*menu, *session_, {editor->path(), editor->cursorLine()});
        if (const auto expression = editor->cursorExpression(); !expression.isEmpty()) {
            menu->addAction(icon(Glyph::Add), "Watch " + shorten(expression, longestTitle).replace('&', "&&"),
                            this, [this, expression] {
                                session_->perform({command::Display{expression.toStdString()}, "all"});
                            });
        }
        menu->addSeparator();
    }
    menu->addAction("Copy\tCtrl+C", editor, &SourceEditor::copy)->setEnabled(editor->hasSelectedText());
    menu->popup(globalPoint);
}

} // namespace rankdbg::gui
