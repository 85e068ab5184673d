#include "gui/source/source_view.hpp"

#include "base/text.hpp"
#include "gui/launch/stored.hpp"
#include "gui/look/icons.hpp"
#include "gui/look/widgets.hpp"
#include "gui/session/wording.hpp"
#include "gui/source/file_picker.hpp"
#include "gui/source/find_bar.hpp"
#include "gui/source/source_editor.hpp"
#include "present/answer_text.hpp"

#include <QBoxLayout>
#include <QLabel>
#include <QMenu>
#include <QPushButton>
#include <QTabBar>
#include <QTabWidget>
#include <QToolButton>
#include <QToolTip>

namespace rankdbg::gui {

SourceView::SourceView(Session& session)
    : session_(&session), tabs_(named(new QTabWidget, "sources")), strip_(new QFrame),
      note_(named(plainLabel(), "sourceNote")), locate_(named(new QPushButton("Locate It…"), "locateSource")),
      hint_(mutedLabel("Open a file or a function with Ctrl+O, or break in a function with Ctrl+B.")),
      finder_(new FindBar([this] { return editorInFront(); })) {
    tabs_->setDocumentMode(true);
    tabs_->setMovable(true);
    note_->setWordWrap(true);
    note_->setMinimumWidth(1); // a long path must not widen the window
    hint_->setWordWrap(true);
    hint_->setAlignment(Qt::AlignCenter);
    setTone(strip_, "warning");
    auto* row = new QHBoxLayout(strip_);
    row->setContentsMargins(10, 5, 6, 5);
    row->addWidget(note_, 1);
    row->addWidget(locate_);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);
    column->addWidget(strip_);
    column->addWidget(tabs_, 1);
    column->addWidget(hint_, 1);
    column->addWidget(finder_);
    explain({});

    connect(locate_, &QPushButton::clicked, this, &SourceView::locateMissing);
    connect(tabs_, &QTabWidget::currentChanged, this, [this] { explain({}); });
    connect(session_, &Session::began, this, [this](bool restart) {
        while (!restart && tabs_->count() > 0) {
            close(editorAt(0));
        }
        frame_.reset();
        warnings_.clear();
        explain({});
    });
    connect(session_, &Session::ready, this, [this] {
        for (int tab = 0; tab < tabs_->count(); ++tab) { // it may have been built again from newer files
            read(editorAt(tab), sourceCandidates(session_->launch().host, editorAt(tab)->path()));
        }
    });
    connect(session_, &Session::ranksChanged, this, [this] {
        if (frame_ && !(frame_->ranks - session_->job().stopped()).empty()) {
            frame_.reset();
        }
        markAll();
    });
    connect(session_, &Session::settingsChanged, this, &SourceView::markAll);
    connect(session_, &Session::breakpointsChanged, this, &SourceView::markAll);
    connect(session_, &Session::currentMoved, this, &SourceView::followCurrent);
}

void SourceView::followCurrent() {
    markAll();
    if (frame_ && session_->current() && frame_->ranks.contains(*session_->current())) {
        showPlace(frame_->value);
    } else if (const auto* stop = session_->currentStop()) {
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
    wanted_ = place;
    tabs_->setCurrentWidget(editor);
    explain({});
    if (window()->focusWidget() == this) { // it was given the keyboard while it had no file
        takeKeyboard();
    }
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
    pickSourceFile(this, *session_, [this](const Place& place) {
        showPlace(place);
        takeKeyboard();
    });
}

void SourceView::takeKeyboard() {
    if (auto* editor = editorInFront()) {
        editor->setFocus();
    } else {
        setFocus();
    }
}

SourceEditor* SourceView::editorInFront() const {
    return editorAt(tabs_->currentIndex());
}

std::optional<SourceLine> SourceView::cursorLine() const {
    const auto* editor = editorInFront();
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
    auto* closing = addLocalAction(editor, icon(Glyph::Close), "Close File", QKeySequence::Close);
    auto* button = toolButton(closing);
    button->setFixedSize(18, 18);
    tabs_->tabBar()->setTabButton(tab, QTabBar::RightSide, button);

    connect(closing, &QAction::triggered, this, [this, editor] { close(editor); });
    connect(editor, &SourceEditor::hovered, this,
            [this](const QString& variable, const QPoint& point) { showValue(variable, point, false); });
    connect(editor, &SourceEditor::breakpointClicked, this, [this, path](int line) {
        toggleBreakpoint(*session_, {path, line});
    });
    connect(editor, &SourceEditor::menuRequested, this,
            [this, editor](const QPoint& point) { showMenu(editor, point); });
    read(editor, sourceCandidates(session_->launch().host, path));
    return editor;
}

void SourceView::read(SourceEditor* editor, Words candidates, const QString& whyNot) {
    if (candidates.empty()) {
        const bool stillWanted = wanted_.path == editor->path();
        close(editor);
        if (stillWanted) {
            explain(whyNot);
            locate_->show();
        }
        return;
    }
    const command::ReadSource request{candidates.front()};
    candidates.erase(candidates.begin());
    session_->ask(
        request, {}, editor,
        [this, editor, candidates, whyNot](const event::CommandResult& result, const reply::Sources& found) {
            if (found.sources.empty()) {
                read(editor, candidates, whyNot.isEmpty() ? failureOf(result) : whyNot);
                return;
            }
            warnings_[editor->path()] = text(result.message.value_or(""));
            if (editor == editorInFront()) {
                explain({});
            }
            editor->setSource(found.sources.front());
            editor->mark(session_->job(), session_->current(), frame_);
        });
}

void SourceView::close(SourceEditor* editor) {
    tabs_->removeTab(tabs_->indexOf(editor));
    editor->deleteLater();
    explain({});
}

void SourceView::locateMissing() {
    const auto name = text(baseName(*wanted_.path));
    const auto& host = session_->launch().host;
    askForFile(this,
               {.title = "Where Is " + name + '?',
                .suggestion = host.empty() ? name : text(*wanted_.path),
                .host = text(host)},
               [this, place = wanted_](const QString& path) {
                   rememberSource(session_->launch().host, *place.path, path.toStdString());
                   showPlace(place);
               });
}

void SourceView::markAll() {
    for (int tab = 0; tab < tabs_->count(); ++tab) {
        editorAt(tab)->mark(session_->job(), session_->current(), frame_);
    }
}

void SourceView::explain(const QString& whyNoSource) {
    const auto* editor = editorInFront();
    note_->setText(whyNoSource.isEmpty() && editor != nullptr ? warnings_[editor->path()] : whyNoSource);
    strip_->setVisible(!note_->text().isEmpty());
    locate_->hide();
    hint_->setVisible(editor == nullptr);
    tabs_->setVisible(editor != nullptr);
    layout()->activate(); // a new editor must know its height before it can centre a line
}

void SourceView::showValueAtCursor() {
    if (const auto* editor = editorInFront()) {
        int line = 0;
        int column = 0;
        editor->getCursorPosition(&line, &column);
        showValue(editor->cursorExpression(),
                  editor->viewport()->mapToGlobal(editor->textPoint(line + 1, column)), true);
    }
}

void SourceView::showValue(const QString& expression, const QPoint& globalPoint, bool evenAnError) {
    const auto ranks = session_->inspected();
    if (!session_->debugging() || ranks.empty() || expression.isEmpty()) {
        return;
    }
    session_->ask(command::Print{.expression = expression.toStdString(), .calls = false, .history = false},
                  ranks, this, [=, this](const event::CommandResult& result, const reply::Values& printed) {
                      // Most words are no variables, and that is no news.
                      const auto values =
                          printed.groups.empty() ? failureOf(result) : valuesByRank(printed.groups);
                      QToolTip::showText(globalPoint,
                                         result.ok || evenAnError ? gui::toolTip(expression + '\n' + values)
                                                                  : QString(),
                                         this);
                  });
}

void SourceView::showMenu(SourceEditor* editor, const QPoint& globalPoint) {
    constexpr qsizetype longestTitle = 40;
    auto* menu = named(new QMenu(this), "lineMenu");
    menu->setAttribute(Qt::WA_DeleteOnClose);
    if (session_->controlling()) {
        addLineActions(*menu, *session_, {editor->path(), editor->cursorLine()});
        menu->addSeparator();
    }
    if (const auto expression = editor->cursorExpression(); session_->debugging() && !expression.isEmpty()) {
        const auto name = shorten(expression, longestTitle).replace('&', "&&");
        menu->addAction(icon(Glyph::Add), "Watch " + name, this,
                        [this, expression] { session_->watch(expression); });
        menu->addAction(icon(Glyph::Heat), "View " + name + " as Array", this,
                        [this, expression] { Q_EMIT arrayRequested(expression); });
        menu->addSeparator();
    }
    menu->addAction("Copy\tCtrl+C", editor, &SourceEditor::copy)->setEnabled(editor->hasSelectedText());
    menu->popup(globalPoint);
}

} // namespace rankdbg::gui
