// The small widgets that every part of the window makes the same way.
#pragma once

#include <QFont>
#include <QIcon>
#include <QKeySequence>
#include <QList>
#include <functional>

class QAbstractItemModel;
class QAbstractItemView;
class QAction;
class QDockWidget;
class QLabel;
class QLineEdit;
class QMenu;
class QModelIndex;
class QPainter;
class QTableView;
class QToolButton;
class QTreeView;
class QWidget;

namespace rankdbg::gui {

QFont codeFont();
// The widget then also follows the size that the user chooses.
void useCodeFont(QWidget* widget);

// Names are what tests and saved layouts know widgets by.
template <class Widget>
Widget* named(Widget* widget, const char* name) {
    widget->setObjectName(QString::fromLatin1(name));
    return widget;
}

// A label that never takes its text for markup.
QLabel* plainLabel(const QString& text = {});
QLabel* mutedLabel(const QString& text = {});
// Colours a widget through the style sheet, so that it follows the theme. theme.cpp lists the tones.
void setTone(QWidget* widget, const char* tone);
QToolButton* toolButton(QAction* action);
QToolButton* menuButton(const QIcon& icon, const QString& title, QMenu* menu);
// Its arrow keys move through the view.
QLineEdit* filterField(const QString& hint, QAbstractItemView* view);
// By a click, or by Enter.
void onChosen(QAbstractItemView* view, const std::function<void(const QModelIndex&)>& act);
// The key works only while `owner` or a child of it has the keyboard.
QAction* addLocalAction(QWidget* owner, const QIcon& icon, const QString& title,
                        const QKeySequence& key = {});
QAction* addToggle(QWidget* owner, const QIcon& icon, const QString& title, const char* name);

// Views that show `hint` while they are empty, and whose context menu is their actions. A text that is too
// long for its cell is `fitted`.
QTableView* makeTable(QAbstractItemModel* model, const QString& hint);
QTreeView* makeTree(QAbstractItemModel* model, const QString& hint);
void setHint(QAbstractItemView* view, const QString& hint);
void paintHint(QPainter& painter, const QRect& area, const QString& hint);

// The first control that is no label takes the spare width, and the keyboard.
QWidget* controlRow(const QList<QWidget*>& controls);
QWidget* stacked(const QList<QWidget*>& parts, QWidget* growing);
// Fills a dock with a view below a row of controls.
void fillDock(QDockWidget* dock, QWidget* view, const QList<QWidget*>& controls = {});
// False for a dock behind another's tab too, which Qt calls visible.
bool inView(const QWidget* widget);

struct FileQuestion {
    QString title;
    QString suggestion;
    QString filter;
    bool toSave = false;
    QString host; // empty for this machine
};
// Returns at once. `chosen` is called unless the user cancels.
void askForFile(QWidget* parent, const FileQuestion& question,
                const std::function<void(const QString&)>& chosen);

} // namespace rankdbg::gui
