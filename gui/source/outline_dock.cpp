#include "gui/source/outline_dock.hpp"

#include "gui/look/widgets.hpp"
#include "gui/models/source_rows.hpp"
#include "gui/session/wording.hpp"
#include "gui/source/source_editor.hpp"
#include "gui/source/source_view.hpp"

#include <QHeaderView>
#include <QLineEdit>
#include <QTreeView>

namespace rankdbg::gui {
namespace {

constexpr const char* noOutlineHint = "What the file in front defines appears here.";

} // namespace

OutlineDock::OutlineDock(Session& session, SourceView& source)
    : QDockWidget("Outline"), session_(&session), source_(&source), model_(new TreeModel({"Name", "Is"})),
      tree_(named(makeTree(model_, noOutlineHint), "outline")),
      filter_(named(filterField("Only names with…", tree_), "outlineFilter")) {
    setObjectName("outlineDock");
    model_->setParent(this);
    tree_->setHeaderHidden(true);
    tree_->header()->setStretchLastSection(false);
    tree_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    tree_->setColumnWidth(1, 8 * fontMetrics().horizontalAdvance('0'));
    fillDock(this, tree_, {filter_});

    const auto open = [this](const QModelIndex& row) {
        if (const auto place = model_->placeAt(row)) {
            source_->showPlace(*place);
        }
    };
    onChosen(tree_, open);
    connect(filter_, &QLineEdit::returnPressed, this, [this, open] {
        open(tree_->currentIndex().isValid() ? tree_->currentIndex() : model_->index(0, 0, {}));
    });
    connect(filter_, &QLineEdit::textChanged, this, &OutlineDock::narrow);
    connect(source_, &SourceView::frontChanged, this, &OutlineDock::read);
    connect(source_, &SourceView::opened, this, [this](SourceEditor* editor) {
        connect(editor, &QsciScintilla::cursorPositionChanged, this, &OutlineDock::followCursor);
    });
    connect(this, &QDockWidget::visibilityChanged, this, &OutlineDock::read, Qt::QueuedConnection);
    connect(&session_->files(), &ProgramFiles::changed, this, [this] {
        path_.reset();
        read();
    });
}

void OutlineDock::read() {
    const auto path = source_->cursorLine().value_or(SourceLine()).path;
    if (!inView(this) || std::exchange(path_, path) == path) {
        return;
    }
    symbols_.clear();
    setHint(tree_, path.empty() ? noOutlineHint : "");
    narrow();
    if (path.empty()) {
        return;
    }
    session_->files().ask(command::ListOutline{path}, this,
                          [this, path](const event::CommandResult& result, const reply::Symbols& found) {
                              if (path_ == path) {
                                  symbols_ = found.symbols;
                                  setHint(tree_, !result.ok ? failureOf(result)
                                                 : symbols_.empty()
                                                     ? "The program has nothing that this file defines."
                                                     : "No name passes the filter.");
                                  narrow();
                              }
                          });
}

void OutlineDock::narrow() {
    model_->setRows(outlineTree(symbols_, filter_->text().trimmed().toStdString()));
    filter_->text().isEmpty() ? tree_->expandToDepth(0) : tree_->expandAll();
    followCursor();
}

void OutlineDock::followCursor() {
    if (const auto here = source_->cursorLine(); here && inView(this) && filter_->text().isEmpty()) {
        tree_->setCurrentIndex(model_->indexOf(here->path, here->line));
    }
}

} // namespace rankdbg::gui
