#include "gui/window/help_menu.hpp"

#include "gui/look/widgets.hpp"
#include "gui/models/tree_model.hpp"

#include <QApplication>
#include <QBoxLayout>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFileInfo>
#include <QMenuBar>
#include <QMessageBox>
#include <QPushButton>
#include <QTextBrowser>
#include <QTreeView>

namespace rankdbg::gui {
namespace {

// Gives its buttons.
QDialogButtonBox* showHelp(QWidget* parent, const QString& title, QWidget* content, int columns) {
    auto* dialog = named(new QDialog(parent), "help");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(title);
    dialog->resize(std::min(columns * dialog->fontMetrics().horizontalAdvance('0'), parent->width()),
                   parent->height() * 9 / 10);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    auto* column = new QVBoxLayout(dialog);
    column->addWidget(content);
    column->addWidget(buttons);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    dialog->show();
    return buttons;
}

void showManual(QWidget* parent, const QString& page) {
    const QFileInfo file(QApplication::applicationDirPath() + "/../share/doc/rankdbg/docs/" + page);
    auto* browser = named(new QTextBrowser, "manual");
    auto* buttons = showHelp(parent, "The Manual", browser, 132);
    QObject::connect(buttons->addButton("Back", QDialogButtonBox::ActionRole), &QPushButton::clicked, browser,
                     &QTextBrowser::backward);
    browser->setOpenExternalLinks(true);
    file.exists()
        ? browser->setSource(QUrl::fromLocalFile(file.absoluteFilePath()))
        : browser->setPlainText("The manual is not installed: there is no " + file.absoluteFilePath() + '.');
}

void showKeys(const QMenuBar& menus) {
    TreeRows rows;
    for (const auto* entry : menus.actions()) {
        const auto menu = rows.add(TreeRows::root, {.cells = {entry->text().remove('&')}, .bold = true});
        for (const auto* action : entry->menu()->actions()) {
            if (!action->shortcut().isEmpty()) {
                rows.add(menu,
                         {.cells = {action->text(), action->shortcut().toString(QKeySequence::NativeText)}});
            }
        }
    }
    auto* model = new TreeModel({"Action", "Key"});
    auto* tree = named(makeTree(model, {}), "keys");
    model->setParent(tree);
    model->setRows(std::move(rows));
    tree->expandAll();
    tree->resizeColumnToContents(0);
    showHelp(menus.window(), "Keys", tree, 72);
}

} // namespace

void addHelpMenu(QMenuBar& menus) {
    auto* menu = menus.addMenu("&Help");
    auto* window = menus.window();
    menu->addAction("The Window's Manual", Qt::Key_F1, window, [window] { showManual(window, "gui.md"); });
    menu->addAction("Tutorial", window, [window] { showManual(window, "tutorial.md"); });
    menu->addAction("The Console's Commands", window, [window] { showManual(window, "commands.md"); });
    menu->addAction("Keys", window, [&menus] { showKeys(menus); });
    menu->addSeparator();
    menu->addAction("About rankdbg", window, [window] {
        auto* box =
            new QMessageBox(QMessageBox::NoIcon, "About rankdbg",
                            "rankdbg " RANKDBG_VERSION "\nAn open-source parallel debugger for MPI jobs",
                            QMessageBox::Close, window);
        box->setAttribute(Qt::WA_DeleteOnClose);
        box->open();
    });
}

} // namespace rankdbg::gui
