#include "gui/source/file_dock.hpp"

#include "gui/look/widgets.hpp"
#include "gui/models/source_rows.hpp"
#include "gui/session/background.hpp"
#include "gui/session/wording.hpp"
#include "gui/source/source_view.hpp"

#include <QLineEdit>
#include <QTreeView>

namespace rankdbg::gui {

FileDock::FileDock(Session& session, SourceView& source)
    : QDockWidget("Files"), session_(&session), source_(&source), model_(new TreeModel({"File"})),
      tree_(named(makeTree(model_, "The program's source files appear here."), "fileTree")),
      filter_(named(filterField("Only files with…", tree_), "fileFilter")) {
    setObjectName("fileDock");
    model_->setParent(this);
    tree_->setHeaderHidden(true);
    fillDock(this, tree_, {filter_});

    const auto open = [this](const QModelIndex& row) {
        if (const auto place = model_->placeAt(row)) {
            source_->showPlace(*place);
        }
    };
    onChosen(tree_, open);
    connect(filter_, &QLineEdit::returnPressed, this, [this, open] { open(tree_->currentIndex()); });
    connect(filter_, &QLineEdit::textChanged, this, &FileDock::narrow);
    connect(source_, &SourceView::frontChanged, this, &FileDock::selectFront);
    connect(this, &QDockWidget::visibilityChanged, this, &FileDock::read, Qt::QueuedConnection);
    connect(&session_->files(), &ProgramFiles::changed, this, [this] {
        stale_ = true;
        read();
    });
}

void FileDock::read() {
    if (!inView(this) || !std::exchange(stale_, false)) {
        selectFront();
        return;
    }
    setHint(tree_, "Reading the program…");
    session_->files().askShared(command::ListFiles{}, this, [this](const client::SharedResult& result) {
        const auto last = std::exchange(listed_, result);
        setHint(tree_, result->ok ? "No file passes the filter." : failureOf(*result));
        // The folders that the user has opened stay open.
        if (!last ||
            client::replyOf<reply::Files>(*last).paths != client::replyOf<reply::Files>(*result).paths) {
            narrow();
        }
    });
}

void FileDock::narrow() {
    if (!listed_) {
        return;
    }
    const auto build = [listed = listed_, filter = filter_->text().trimmed().toStdString()] {
        return std::make_shared<TreeRows>(fileTree(client::replyOf<reply::Files>(*listed).paths, filter));
    };
    inBackground(this, build, [this, narrowed = ++narrowed_](const std::shared_ptr<TreeRows>& rows) {
        constexpr std::size_t mostOpen = 300;
        if (narrowed == narrowed_) {
            const bool few = rows->size() <= mostOpen;
            model_->setRows(std::move(*rows));
            few ? tree_->expandAll() : tree_->expandToDepth(0);
            selectFront();
        }
    });
}

void FileDock::selectFront() {
    if (!inView(this)) {
        return;
    }
    auto row = model_->indexOf(source_->cursorLine().value_or(SourceLine{"?"}).path, 0);
    if (!row.isValid() && !filter_->text().isEmpty()) { // Enter opens the first match
        for (row = model_->index(0, 0, {}); model_->rowCount(row) > 0;) {
            row = model_->index(0, 0, row);
        }
    }
    tree_->setCurrentIndex(row);
}

} // namespace rankdbg::gui
