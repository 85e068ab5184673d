// The style, and the small widgets that every part of the window makes the same way.
#pragma once

#include <QFont>
#include <QIcon>
#include <QKeySequence>
#include <QList>

class QAbstractItemModel;
class QAction;
class QDockWidget;
class QLabel;
class QTableView;
class QToolButton;
class QTreeView;
class QWidget;

namespace rankdbg::gui {

void applyStyle();
QFont codeFont();

// Names are what tests and saved layouts know widgets by.
template <class Widget>
Widget* named(Widget* widget, const char* name) {
    widget->setObjectName(QString::fromLatin1(name));
    return widget;
}

// A label that never takes its text for markup.
QLabel* plainLabel(const QString& text = {});
QLabel* mutedLabel(const QString& text = {});
QToolButton* toolButton(QAction* action);
// The key works only while `owner` or a child of it has the keyboard.
QAction* addLocalAction(QWidget* owner, const QIcon& icon, const QString& title,
                        const QKeySequence& key = {});

// Views that show `hint` while they are empty, and whose context menu is their actions.
QTableView* makeTable(QAbstractItemModel* model, const QString& hint);
QTreeView* makeTree(QAbstractItemModel* model, const QString& hint);

// Fills a dock with a view below a row of controls. The first control takes the spare width.
void fillDock(QDockWidget* dock, QWidget* view, const QList<QWidget*>& controls = {});

} // namespace rankdbg::gui
