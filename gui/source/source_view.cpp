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
#include <QPushButton>
#include <QTabBar>
#include <QTabWidget>
#include <QToolButton>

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
    addTrailButtons();
    explain({});

    connect(locate_, &QPushButton::clicked, this, &SourceView::locateMissing);
    connect(tabs_, &QTabWidget::currentChanged, this, [this] {
        explain({});
        finder_->recount();
    });
    session_->files().shown = [view = QPointer(this)](const std::string& path) -> std::optional<Words> {
        for (int tab = 0; view && tab < view->tabs_->count(); ++tab) {
            if (const auto* editor = view->editorAt(tab); editor->path() == path && editor->length() > 0) {
                const auto whole = editor->text().toStdString();
                const auto lines = split(whole, '\n');
                return Words(lines.begin(), lines.end());
            }
        }
        return std::nullopt;
    };
    connect(session_, &Session::began, this, &SourceView::begin);
    connect(&session_->files(), &ProgramFiles::changed, this, [this] {
        for (int tab = 0; tab < tabs_->count(); ++tab) { // it may have been built again from newer files
            read(editorAt(tab));
        }
        reopenTabs();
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

void SourceView::addTrailButtons() {
    const auto add = [this](Glyph glyph, const QString& title, const char* key, bool back) {
        auto* action = named(new QAction(icon(glyph), title, this), back ? "goBack" : "goForward");
        action->setShortcuts({QKeySequence(key), back ? Qt::Key_Back : Qt::Key_Forward});
        action->setToolTip(title + " (" + key + ')');
        connect(action, &QAction::triggered, this, [this, back] {
            if (trail_.leads(back)) {
                const auto there = trail_.step(back, cursorLine());
                open({.line = there.line, .path = there.path});
            }
        });
        return action;
    };
    back_ = add(Glyph::Back, "Back", "Ctrl+[", true);
    forward_ = add(Glyph::Forward, "Forward", "Ctrl+]", false);
    auto* both = new QWidget;
    auto* row = new QHBoxLayout(both);
    row->setContentsMargins(0, 0, 0, 0);
    row->setSpacing(0);
    row->addWidget(toolButton(back_));
    row->addWidget(toolButton(forward_));
    tabs_->setCornerWidget(both, Qt::TopLeftCorner);
}

void SourceView::begin(bool restart) {
    const auto& program = session_->launch().program;
    if (!restart && (program.empty() || program != program_)) {
        rememberTabs();
        program_.reset();
        while (tabs_->count() > 0) {
            close(editorAt(0));
        }
        trail_ = {};
    }
    frame_.reset();
    warnings_.clear();
    explain({});
}

void SourceView::rememberTabs() {
    constexpr int most = 20;
    const int first = std::min(std::max(tabs_->count() - most, 0), std::max(tabs_->currentIndex(), 0));
    QStringList tabs;
    for (int tab = first; tab < std::min(tabs_->count(), first + most); ++tab) {
        tabs << text(editorAt(tab)->path()) << QString::number(editorAt(tab)->cursorLine());
    }
    gui::rememberTabs(program_.value_or(""), tabs << QString::number(tabs_->currentIndex() - first));
}

void SourceView::reopenTabs() {
    if (std::exchange(program_, session_->launch().program)) {
        return;
    }
    const auto tabs = openTabs(*program_);
    for (qsizetype at = 0; at + 1 < tabs.size(); at += 2) {
        editorFor(tabs[at].toStdString())->reveal(tabs[at + 1].toInt());
    }
    tabs_->setCurrentIndex(tabs.value(tabs.size() - 1).toInt());
}

bool SourceView::showsAnything() const {
    return tabs_->count() > 0 || !note_->text().isEmpty();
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
    if (const auto here = cursorLine()) {
        trail_.note(*here, {*place.path, place.line.value_or(here->line)});
    }
    open(place);
}

void SourceView::open(const Place& place) {
    auto* editor = editorFor(place.path.value_or(""));
    const bool hadKeyboard =
        isAncestorOf(window()->focusWidget()) && !finder_->isAncestorOf(window()->focusWidget());
    wanted_ = place;
    tabs_->setCurrentWidget(editor);
    explain({});
    if (hadKeyboard) {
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
    auto* editor = new SourceEditor(path);
    const int tab = tabs_->addTab(editor, text(baseName(path)).replace('&', "&&"));
    tabs_->setTabToolTip(tab, gui::toolTip(text(path)));
    auto* closing = addLocalAction(editor, icon(Glyph::Close), "Close File", QKeySequence::Close);
    auto* button = toolButton(closing);
    button->setFixedSize(18, 18);
    tabs_->tabBar()->setTabButton(tab, QTabBar::RightSide, button);

    connect(closing, &QAction::triggered, this, [this, editor] { close(editor); });
    connect(editor, &SourceEditor::stepRequested, this,
            [this](bool back) { (back ? back_ : forward_)->trigger(); });
    Q_EMIT opened(editor);
    read(editor);
    return editor;
}

void SourceView::read(SourceEditor* editor) {
    session_->files().ask(
        command::ReadSource{editor->path()}, editor,
        [this, editor](const event::CommandResult& result, const reply::Sources& found) {
            const bool wanted = wanted_.path == editor->path();
            if (tabs_->indexOf(editor) < 0 || (found.sources.empty() && editor->length() > 0)) {
                return; // it was closed meanwhile, or keeps the text that it has
            }
            if (found.sources.empty()) {
                close(editor);
                if (wanted) {
                    explain(failureOf(result));
                    locate_->setVisible(result.errorKind == ErrorKind::File);
                }
            } else if (const auto& source = found.sources.front(); source.path != editor->path()) {
                // A file that has moved has one tab, under today's path.
                const Place today{.line = editor->cursorLine(), .path = source.path};
                const bool inFront = editor == editorInFront();
                close(editor);
                inFront ? open(today) : editorFor(source.path)->reveal(*today.line);
            } else {
                warnings_[editor->path()] = text(result.message.value_or(""));
                if (editor == editorInFront() && !locate_->isVisible()) {
                    explain({});
                }
                editor->setSource(source);
                editor->mark(session_->job(), session_->current(), frame_);
                finder_->recount();
            }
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
                   session_->locate(*place.path, path.toStdString());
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
    back_->setEnabled(trail_.leads(true));
    forward_->setEnabled(trail_.leads(false));
    Q_EMIT frontChanged();
}

} // namespace rankdbg::gui
