#include "gui/source/file_picker.hpp"

#include "base/durations.hpp"
#include "gui/look/widgets.hpp"
#include "gui/models/file_model.hpp"
#include "gui/session/wording.hpp"

#include <QAction>
#include <QBoxLayout>
#include <QDialog>
#include <QDialogButtonBox>
#include <QLabel>
#include <QLineEdit>
#include <QTreeView>

namespace rankdbg::gui {

void pickSourceFile(QWidget* parent, Session& session, std::function<void(const Place&)> chosen) {
    auto* dialog = named(new QDialog(parent), "filePicker");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Open a File or a Function");
    dialog->resize(620, 400);
    auto* model = new FileModel;
    model->setParent(dialog);
    auto* filter = named(new QLineEdit, "filter");
    filter->setPlaceholderText("Type a part of a file's name, or the start of a function's");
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
        status->setText(model->total() == 0 ? "The program names no source files. Build it with -g."
                                            : QString("The program has %L1 files.").arg(model->total()));
    };
    const auto open = [=, &session, chosen = std::move(chosen)] {
        // With no row yet, what was typed may still be a function.
        const auto entry = list->currentIndex().isValid()
                               ? model->entryAt(list->currentIndex().row())
                               : FileModel::Entry{filter->text().trimmed().toStdString(), true};
        if (!entry.isFunction) {
            dialog->accept();
            chosen({.path = entry.name});
            return;
        }
        // A range's first line is the function's own.
        session.ask(command::List{entry.name + ",999999999"}, "all", dialog,
                    [=](const event::CommandResult& result, const reply::Sources& found) {
                        if (found.sources.empty()) {
                            status->setText(failureOf(result));
                            return;
                        }
                        dialog->accept();
                        chosen({.line = found.sources.front().firstLine, .path = found.sources.front().path});
                    });
    };
    auto* pause = new QTimer(dialog);
    pause->setSingleShot(true);
    pause->setInterval(durations::searchPause);
    QObject::connect(filter, &QLineEdit::textChanged, pause, qOverload<>(&QTimer::start));
    QObject::connect(pause, &QTimer::timeout, dialog, [=, &session] {
        const auto typed = filter->text().trimmed();
        if (typed.size() < 2) {
            return;
        }
        session.ask(command::Complete{"break " + typed.toStdString()}, "all", dialog,
                    [=](const auto& /*result*/, const reply::Listing& listing) {
                        auto names = listing.names.value_or(Words());
                        std::erase_if(names, [](const std::string& name) {
                            return name.find('.') != std::string::npos;
                        }); // files
                        const int row = list->currentIndex().row();
                        model->setFunctions(std::move(names));
                        narrow();
                        list->setCurrentIndex(
                            model->index(std::clamp(row, 0, std::max(model->rowCount({}) - 1, 0)), 0, {}));
                    });
    });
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
    session.ask(command::ListSources{}, "all", dialog,
                [=](const event::CommandResult& result, const reply::Listing& listing) {
                    model->setPaths(listing.names.value_or(Words{}));
                    narrow();
                    if (!result.ok) {
                        status->setText(failureOf(result));
                    }
                });
    dialog->open();
}

} // namespace rankdbg::gui
