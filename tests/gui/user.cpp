#include "user.hpp"

#include "gui/docks/rank_map_view.hpp"
#include "gui/look/widgets.hpp"
#include "gui/source/source_editor.hpp"

#include <QAbstractItemView>
#include <QApplication>
#include <QFile>
#include <QHelpEvent>
#include <QMenu>
#include <QMenuBar>
#include <QPlainTextEdit>
#include <QSettings>
#include <QTabBar>
#include <QTabWidget>
#include <QToolButton>
#include <QTreeView>

namespace rankdbg::gui {
namespace {

QModelIndexList rowsOf(const QAbstractItemView& view) {
    const auto* tree = qobject_cast<const QTreeView*>(&view);
    QModelIndexList rows;
    int first = 0;
    while (tree != nullptr && tree->isRowHidden(first, {})) {
        ++first;
    }
    for (auto row = view.model()->index(first, 0); row.isValid();
         row = tree != nullptr ? tree->indexBelow(row) : row.siblingAtRow(row.row() + 1)) {
        rows.append(row);
    }
    return rows;
}

// There is no window manager to hand the keyboard back when a dialog closes.
void activate(QWidget& widget) {
    widget.window()->activateWindow();
    if (!waitUntil([&] { return widget.isActiveWindow(); })) {
        qFatal("The window does not get the keyboard");
    }
}

} // namespace

bool waitUntil(const std::function<bool()>& condition) {
    constexpr int patienceMs = 60'000;
    return QTest::qWaitFor([&] { return condition(); }, patienceMs);
}

int lineOf(const QString& file, const QString& mark) {
    QFile source(RANKDBG_EXAMPLE_DIR "/" + file);
    source.open(QIODevice::ReadOnly);
    for (int line = 1; !source.atEnd(); ++line) {
        if (QString(source.readLine()).endsWith("mark: " + mark + '\n')) {
            return line;
        }
    }
    qFatal("%s has no mark %s", qPrintable(file), qPrintable(mark));
}

QString placeOf(const QString& file, const QString& mark) {
    return file + ':' + QString::number(lineOf(file, mark));
}

Result<Launch> parseLaunch(const Words& arguments) {
    return readOptions(rankdbgProgram, arguments).and_then([](const ReadOptions& read) {
        return toLaunch(read);
    });
}

void writeScript(const QString& path, const std::string& body) {
    QFile script(path);
    script.open(QIODevice::WriteOnly);
    script.write(QByteArray::fromStdString("#!/bin/sh\n" + body + '\n'));
    script.setPermissions(script.permissions() | QFile::ExeOwner);
}

bool showsColor(QWidget* widget, const QColor& wanted) {
    const auto picture = widget->grab().toImage();
    for (int at = 0; at < picture.width() * picture.height(); ++at) {
        if (picture.pixel(at % picture.width(), at / picture.width()) == wanted.rgb()) {
            return true;
        }
    }
    return false;
}

User::User(const Words& arguments, const std::string& rankdbg) : window_(rankdbg) {
    const auto read = readOptions(rankdbgProgram, arguments).value();
    window_.begin(toLaunch(read).value(), toForm(read));
    window_.show();
    activate(window_);
}

User::~User() {
    QSettings().clear();
}

QWidget* User::find(const char* name) const {
    const auto widgets = window_.findChildren<QWidget*>(name);
    const auto visible = std::ranges::find_if(widgets, &QWidget::isVisible);
    return visible == widgets.end() ? nullptr : *visible;
}

QWidget& User::need(const char* name) const {
    auto* widget = find(name);
    if (widget == nullptr || !waitUntil([&] { return inView(widget); })) {
        qFatal("The window shows no %s%s", name, qPrintable(describe()));
    }
    return *widget;
}

QString User::read(const char* name) const {
    const auto* widget = find(name);
    if (const auto* box = qobject_cast<const QPlainTextEdit*>(widget)) {
        return box->toPlainText();
    }
    return widget != nullptr ? widget->property("text").toString() : QString();
}

QStringList User::column(const char* view, int column) const {
    QStringList cells;
    if (const auto* found = qobject_cast<QAbstractItemView*>(find(view))) {
        for (const auto& row : rowsOf(*found)) {
            cells.append(row.siblingAtColumn(column).data().toString());
        }
    }
    return cells;
}

QString User::legend() const {
    auto rows = column("legend", 0);
    for (qsizetype row = 0; row < rows.size(); ++row) {
        rows[row] += ' ' + column("legend", 1)[row];
    }
    return rows.join("; ");
}

void User::photograph(const QString& name) {
    if (const auto folder = qEnvironmentVariable("RANKDBG_SCREENSHOTS"); !folder.isEmpty()) {
        QTest::qWait(1000); // for the views that no test waits for
        if (!window_.grab().save(folder + '/' + name + ".png")) {
            qFatal("Cannot write into %s", qPrintable(folder));
        }
    }
}

QString User::valueIn(const char* view, const QString& name) const {
    return column(view, 1).value(column(view, 0).indexOf(name));
}

SourceEditor* User::editor() const {
    return qobject_cast<SourceEditor*>(window_.findChild<QTabWidget*>("sources")->currentWidget());
}

bool User::showsSource(const QString& file) const {
    return editor() != nullptr && editor()->path().ends_with('/' + file.toStdString()) &&
           editor()->length() > 0;
}

QString User::ranksAt(const QString& file, const QString& mark) const {
    return showsSource(file) ? QString::fromStdString(editor()->ranksOn(lineOf(file, mark)).toString())
                             : QString();
}

QString User::ranksAtCursor() const {
    return editor() != nullptr ? QString::fromStdString(editor()->ranksOn(editor()->cursorLine()).toString())
                               : QString();
}

QString User::describe() const {
    QString seen;
    for (const auto* name : {"bannerText", "startTitle", "problem", "sourceNote", "currentStatus",
                             "jobStatus", "focus", "command", "siteNote", "console", "verdict",
                             "arraySummary", "arrayHint", "findingText", "found", "hoverRanks"}) {
        seen += QString("\n%1: %2").arg(name, read(name));
    }
    for (const auto* view : {"legend", "threads", "waits", "queues", "jobs", "files", "stacks", "watches",
                             "locals", "breakpoints", "output", "globals", "hover", "watchRows", "outline",
                             "matches", "findings", "heap"}) {
        for (int at = 0; at < 3 && find(view) != nullptr; ++at) {
            seen += QString("\n%1[%2]: %3").arg(view).arg(at).arg(column(view, at).join(", ").left(120));
        }
    }
    return seen;
}

void User::click(const char* name) const {
    auto& widget = need(name);
    QTest::mouseClick(&widget, Qt::LeftButton, {},
                      {8, widget.height() / 2}); // a check box's right end is dead
}

void User::clickTool(const QString& title) const {
    const auto buttons = window_.findChildren<QToolButton*>();
    const auto button = std::ranges::find_if(
        buttons, [&](const auto* each) { return each->text() == title && inView(each); });
    if (button == buttons.end()) {
        qFatal("The window shows no button %s", qPrintable(title));
    }
    QTest::mouseClick(*button, Qt::LeftButton);
}

void User::clickCell(const char* view, int row, int column, Qt::KeyboardModifiers modifiers) const {
    auto& found = dynamic_cast<QAbstractItemView&>(need(view));
    const auto cell = rowsOf(found).value(row).siblingAtColumn(column);
    found.scrollTo(cell);
    const auto area = found.visualRect(cell);
    QTest::mouseClick(found.viewport(), Qt::LeftButton, modifiers, {area.left() + 10, area.center().y()});
}

void User::dragOverRanks(int from, int to, Qt::KeyboardModifiers modifiers) const {
    auto& map = dynamic_cast<RankMapView&>(need("rankMap"));
    QTest::mousePress(map.viewport(), Qt::LeftButton, modifiers, map.areaOf(Rank{from}).center());
    QTest::mouseRelease(map.viewport(), Qt::LeftButton, modifiers, map.areaOf(Rank{to}).center());
}

std::pair<QWidget*, QPoint> User::needTab(const QString& title) const {
    for (auto* bar : window_.findChildren<QTabBar*>()) {
        for (int tab = 0; inView(bar) && tab < bar->count(); ++tab) {
            if (bar->tabText(tab) == title) {
                return {bar, bar->tabRect(tab).center()};
            }
        }
    }
    qFatal("The window shows no tab %s", qPrintable(title));
}

void User::clickTab(const QString& title) const {
    const auto [bar, point] = needTab(title);
    QTest::mouseClick(bar, Qt::LeftButton, {}, point);
}

void User::pullTab(const QString& title) const {
    const auto [bar, point] = needTab(title);
    QTest::mousePress(bar, Qt::LeftButton, {}, point);
    QTest::mouseRelease(bar, Qt::LeftButton, {}, point - QPoint(0, 300));
}

void User::chooseInMenu(const QString& title, const QString& inBar) const {
    for (auto* action : window_.menuBar()->actions()) {
        if (action->text() == inBar) {
            QTest::mouseClick(window_.menuBar(), Qt::LeftButton, {},
                              window_.menuBar()->actionGeometry(action).center());
        }
    }
    auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
    for (auto* action : menu != nullptr ? menu->actions() : QList<QAction*>()) {
        if (action->text().startsWith(title)) {
            menu->setActiveAction(action); // Qt 6.8 can ignore a click that no motion has led to
            QTest::keyClick(menu, Qt::Key_Return);
            return;
        }
    }
    qFatal("No menu has %s", qPrintable(title));
}

void User::chooseInCellMenu(const char* view, int row, int column, const QString& title) const {
    clickCell(view, row, column);
    auto& found = dynamic_cast<QAbstractItemView&>(need(view));
    // The click returns only when this kind of menu has closed.
    QTimer look;
    QObject::connect(&look, &QTimer::timeout, [&] {
        if (QApplication::activePopupWidget() != nullptr) {
            look.stop();
            chooseInMenu(title);
        }
    });
    look.start(0);
    QTest::mouseClick(window_.windowHandle(), Qt::RightButton, {},
                      found.viewport()->mapTo(&window_, found.visualRect(found.currentIndex()).center()));
}

void User::chooseFile(const QString& path) const {
    auto& field = need("fileNameEdit");
    activate(field);
    field.setProperty("text", path); // typed, it would bring up a list of completions
    QTest::keyClick(&field, Qt::Key_Return);
}

QPoint User::scrollTo(int line) const {
    editor()->ensureLineVisible(line - 1);
    return editor()->marginPoint(line);
}

QPoint User::scrollTo(int line, const QString& part) const {
    editor()->ensureLineVisible(line - 1);
    return editor()->textPoint(line, static_cast<int>(editor()->text(line - 1).indexOf(part)));
}

void User::clickText(int line, const QString& part, Qt::KeyboardModifiers modifiers) const {
    activate(*editor());
    QTest::mouseClick(editor()->viewport(), Qt::LeftButton, modifiers, scrollTo(line, part));
}

void User::hover(int line, const QString& part) const {
    const auto point = scrollTo(line, part);
    QHelpEvent resting(QEvent::ToolTip, point, editor()->viewport()->mapToGlobal(point));
    QApplication::sendEvent(editor()->viewport(), &resting);
}

void User::expand(const char* view, const QString& name) {
    if (!waitUntil([&] { return column(view, 0).contains(name); })) {
        qFatal("%s has no row %s%s", view, qPrintable(name), qPrintable(describe()));
    }
    clickCell(view, static_cast<int>(column(view, 0).indexOf(name)), 1);
    press(Qt::Key_Plus, {}, view);
}

void User::change(const char* view, const QString& name, const QString& value) {
    clickCell(view, static_cast<int>(column(view, 0).indexOf(name)), 1);
    press(Qt::Key_F2, {}, view);
    QTest::keyClicks(QApplication::focusWidget(), value);
    QTest::keyClick(QApplication::focusWidget(), Qt::Key_Return);
}

void User::clickMargin(int line) const {
    QTest::mouseClick(editor()->viewport(), Qt::LeftButton, {}, scrollTo(line));
}

void User::chooseInLineMenu(int line, const QString& title) const {
    // Sent to the window, which is where Qt turns a right click into a request for a menu.
    QTest::mouseClick(window_.windowHandle(), Qt::RightButton, {},
                      editor()->viewport()->mapTo(&window_, scrollTo(line)));
    chooseInMenu(title);
}

void User::type(const char* name, const QString& text) const {
    auto& field = need(name);
    activate(field);
    QTest::mouseClick(&field, Qt::LeftButton);
    QTest::keyClick(&field, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClick(&field, Qt::Key_Backspace);
    QTest::keyClicks(&field, text);
}

void User::enter(const char* name, const QString& text) const {
    type(name, text);
    QTest::keyClick(&need(name), Qt::Key_Return);
}

void User::press(Qt::Key key, Qt::KeyboardModifiers modifiers, const char* name) {
    auto& widget = name != nullptr ? need(name) : window_;
    activate(widget);
    if (name != nullptr) {
        widget.setFocus();
    }
    QTest::keyClick(widget.window()->windowHandle(), key, modifiers);
}

} // namespace rankdbg::gui
