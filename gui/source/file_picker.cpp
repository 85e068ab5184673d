#include "gui/source/file_picker.hpp"

#include "gui/client/wording.hpp"
#include "gui/look/widgets.hpp"
#include "gui/models/file_model.hpp"

#include <QAction>
#include <QBoxLayout>
#include <QDialog>
#include <QDialogButtonBox>
#include <QLabel>
#include <QLineEdit>
#include <QTreeView>

namespace rankdbg::gui {

void pickSourceFile(QWidget* parent, Session& session, std::function<void(const std::string&)> chosen) {
    auto* dialog = named(new QDialog(parent), "filePicker");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Open Source File");
    dialog->resize(620, 400);
    auto* model = new FileModel;
    model->setParent(dialog);
    auto* filter = named(new QLineEdit, "filter");
    filter->setPlaceholderText("Type a part of the file's name");
    auto* list = named(makeTree(model, {}), "files");
    list->setFrameShape(QFrame::StyledPanel);
    list->setRootIsDecorated(false);
    list->setTextElideMode(Qt::ElideLeft);
    list->setColumnWidth(0, 200);
    auto* status = mutedLabel("Reading the program's list of files…");
    status->setWordWrap(true);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Open | QDialogButtonBox::Cancel);
    auto* column = new QVBoxLayout(dialog);
    for (auto* widget : QList<QWidget*>{filter, list, status, buttons}) {
        column->addWidget(widget);
    }

    const auto narrow = [=] {
        model->setFilter(filter->text().trimmed());
        list->setCurrentIndex(model->index(0, 0, {}));
        status->setText(model->total() == 0
                            ? "The program names no source files. Build it with -g."
                            : QString("%1 of %2 files").arg(model->rowCount({})).arg(model->total()));
    };
    const auto open = [=, chosen = std::move(chosen)] {
        if (list->currentIndex().isValid()) {
            chosen(model->pathAt(list->currentIndex().row()));
            dialog->accept();
        }
    };
    for (const auto& [key, rows] : {std::pair{Qt::Key_Down, 1}, std::pair{Qt::Key_Up, -1}}) {
        QObject::connect(addLocalAction(filter, {}, {}, key), &QAction::triggered, list, [=, rows = rows] {
            if (const auto next = model->index(list->currentIndex().row() + rows, 0, {}); next.isValid()) {
                list->setCurrentIndex(next);
            }
        });
    }
    QObject::connect(filter, &QLineEdit::textChanged, dialog, narrow);
    QObject::connect(list, &QTreeView::doubleClicked, dialog, open);
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, open);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    session.ask({command::ListSources{}, "all"}, dialog, [=](const event::CommandResult& result) {
        model->setPaths(result.names.value_or(Words{}));
        narrow();
        if (!result.ok) {
            status->setText(failureOf(result));
        }
    });
    dialog->open();
}

} // namespace rankdbg::gui
