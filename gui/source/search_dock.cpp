#include "gui/source/search_dock.hpp"

#include "gui/look/widgets.hpp"
#include "gui/models/source_rows.hpp"
#include "gui/session/background.hpp"
#include "gui/session/wording.hpp"
#include "gui/source/find_bar.hpp"
#include "gui/source/source_view.hpp"

#include <QAction>
#include <QLabel>
#include <QLineEdit>
#include <QToolButton>
#include <QTreeView>

namespace rankdbg::gui {
namespace {

QString summaryOfSearch(const reply::Matches& found) {
    auto summary =
        found.cut ? "The first " + counted(std::ssize(found.matches), "line") + "; there are more"
                  : counted(std::ssize(found.matches), "line") + ", of " + counted(found.searched, "file");
    return found.unread > 0 ? summary + "; " + counted(found.unread, "file") + " could not be read" : summary;
}

} // namespace

SearchDock::SearchDock(Session& session, SourceView& source)
    : QDockWidget("Search"), session_(&session), model_(new TreeModel({"Where", "Line"})),
      tree_(named(makeTree(model_, "Type a text and press Enter, to find it in every file of the program."),
                  "matches")),
      field_(named(filterField("Text to find in all files", tree_), "searched")),
      outcome_(named(mutedLabel(), "searchOutcome")),
      options_(addSearchOptions(this, "searchCase", "searchWords")) {
    setObjectName("searchDock");
    model_->setParent(this);
    tree_->setHeaderHidden(true);
    tree_->setColumnWidth(0, 30 * fontMetrics().horizontalAdvance('0'));
    fillDock(this, tree_, {field_, outcome_, toolButton(options_.first), toolButton(options_.second)});

    connect(tree_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this, &source](const QItemSelection& rows) {
                if (const auto place =
                        rows.isEmpty() ? std::nullopt : model_->placeAt(rows.indexes().front())) {
                    source.showPlace(*place);
                }
            });
    connect(tree_, &QTreeView::activated, &source, &SourceView::takeKeyboard);
    connect(field_, &QLineEdit::returnPressed, this, &SearchDock::search);
    for (auto* option : {options_.first, options_.second}) {
        connect(option, &QAction::triggered, this, &SearchDock::search);
    }
}

void SearchDock::begin(const QString& typed, bool isName) {
    show();
    raise();
    field_->setText(typed.isEmpty() ? field_->text() : typed);
    field_->selectAll();
    field_->setFocus();
    if (isName) {
        options_.second->setChecked(true);
        search();
    }
}

void SearchDock::search() {
    if (field_->text().isEmpty()) {
        return;
    }
    outcome_->setText("Searching…");
    const command::SearchSources wanted{field_->text().toStdString(), options_.first->isChecked(),
                                        options_.second->isChecked()};
    session_->files().askShared(wanted, this, [this, asked = ++asked_](const client::SharedResult& result) {
        const auto build = [result] {
            return std::make_shared<TreeRows>(matchTree(client::replyOf<reply::Matches>(*result).matches));
        };
        inBackground(this, build, [this, asked, result](const std::shared_ptr<TreeRows>& rows) {
            if (asked == asked_) {
                model_->setRows(std::move(*rows));
                tree_->expandAll();
                setHint(tree_, result->ok ? "No line has that." : failureOf(*result));
                outcome_->setText(result->ok ? summaryOfSearch(client::replyOf<reply::Matches>(*result))
                                             : QString());
            }
        });
    });
}

} // namespace rankdbg::gui
